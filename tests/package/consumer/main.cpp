#include <bifold/bifold.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

#include "kernels.hpp"

namespace bf = bifold;

int main() try {
  std::cout << "backend: " << bf::backend_name() << '\n';
  bf::Queue queue{bf::default_device()};
  bf::Buffer<int> values = bf::to_device(queue, std::vector{-3, 1, 2});
  const bf::Program program{queue.device(), kernels::text};
  const auto square = program.kernel<bf::Span<int>, std::uint64_t>("square");
  square(queue, values.size(), values, values.size());
  bf::sort(queue, values);
  bf::inclusive_scan(queue, values, values);
  return bf::to_host(queue, values) == std::vector{1, 5, 14} ? 0 : 1;
} catch (const bf::NoDevice& error) {
  std::cout << "skipped: it was built and it started, but " << error.what() << '\n';
  return 77;
}
