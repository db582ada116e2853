#include <exception>
#include <iostream>
#include <stdexcept>

#include "subcommands.hpp"

namespace {

void add_subcommands(cli::Command program) {
  cli::add_devices(program);
  cli::add_bvh(program);
  cli::add_fluid(program);
  cli::add_knn(program);
#ifdef BIFOLD_READS_IMAGES
  cli::add_noise(program);
  cli::add_sort_image(program);
#endif
#ifdef BIFOLD_HAS_VIEWER
  cli::add_view(program);
#endif
}

}  // namespace

int main(int count, char** arguments) try {
  const int status = cli::run_program(count, arguments, add_subcommands);
  if (!std::cout.flush()) throw std::runtime_error{"cannot write the output"};
  return status;
} catch (const std::exception& error) {
  std::cerr << "bifold: " << error.what() << '\n';
  return 1;
}
