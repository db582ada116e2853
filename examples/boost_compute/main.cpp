// Bifold inside a program that has its own context, queue, memory and Boost.Compute. It finds the
// distinct values of an array and sums them, with no copy between the two libraries.
#include <bifold/bifold.hpp>
#include <bifold/interop/boost_compute.hpp>

#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/system.hpp>

#include <array>
#include <exception>
#include <iostream>

namespace bf = bifold;
namespace compute = boost::compute;

int main() try {
  static_cast<void>(bf::default_device());  // says why, if there is none
  compute::command_queue& their_queue = compute::system::default_queue();
  const std::array values{5, 3, 5, 8, 3, 3, 1, 8};
  compute::vector<int> theirs(values.begin(), values.end(), their_queue);

  // The program's queue and memory go to Bifold...
  bf::Queue queue = bf::opencl::adopt_queue(their_queue.get());
  bf::sort(queue, bf::opencl::adopt_span<int>(queue, {theirs.get_buffer().get()}, theirs.size()));

  // ...and Bifold's memory goes to Boost.Compute.
  bf::Buffer<int> distinct{queue, theirs.size()};
  compute::command_queue on = bf::opencl::compute_queue(queue);
  const auto first = bf::opencl::compute_begin(queue, distinct);
  const auto last = compute::unique_copy(theirs.begin(), theirs.end(), first, on);
  distinct.resize(queue, static_cast<std::size_t>(last - first));

  std::cout << distinct.size() << " distinct values, with a sum of " << bf::reduce(queue, distinct)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
