#include <bifold/bifold.hpp>

#include <vector>

/// The sum of the sorted scan of three numbers, or -1 without a device. It leaves that many bytes
/// in the pool.
extern "C" __attribute__((visibility("default"))) int plugin_work(std::size_t bytes) {
  namespace bf = bifold;
  const std::optional<bf::Device> device = bf::available_device();
  if (!device) return -1;
  bf::Queue queue{*device};
  bf::fill(queue, bf::Buffer<char>{queue, bytes}, 0);
  bf::Buffer<int> data = bf::to_device(queue, std::vector{3, 1, 2});
  bf::sort(queue, data);
  bf::inclusive_scan(queue, data, data);
  return bf::reduce(queue, data);
}
