#include <exception>
#include <iostream>

#include "harness/harness.hpp"
#include "harness/run.hpp"

const bifold::Device& conformance::device() {
  static const bf::Device chosen = bf::default_device();
  return chosen;
}

int main(int count, char** arguments) try {
  return conformance::run(conformance::parse_options({arguments, static_cast<std::size_t>(count)}));
} catch (const std::exception& error) {
  std::cerr << "bifold-conformance: " << error.what() << '\n';
  return conformance::status_for(error);
}
