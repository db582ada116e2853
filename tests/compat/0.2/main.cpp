// Takes the folder of the files that this release stored.
#include <iostream>

#include "compat.hpp"

static_assert(BIFOLD_VERSION >= 200);

extern "C" int use_c_api();

int main(int count, char** arguments) try {
  compat::expect(count == 2);
  const std::optional<bifold::Device> device = bifold::available_device();
  if (!device) {
    std::cout << "skipped: it was built, but there is no device\n";
    return 77;
  }
  bifold::Queue queue{*device};
  compat::use_primitives(queue);
  compat::use_kernels(queue);
  compat::use_linalg(queue);
  compat::use_spatial(queue);
  compat::use_similarity(queue);
  if (const int line = use_c_api()) throw std::logic_error{"c_api.c:" + std::to_string(line)};
  compat::use_fluid(queue, arguments[1]);
} catch (const std::exception& error) {
  std::cout << "FAILED: " << error.what() << '\n';
  return 1;
}
