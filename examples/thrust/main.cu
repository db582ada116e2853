// Bifold inside a program that has its own stream, memory and Thrust. It finds the distinct values
// of an array and sums them, with no copy between the two libraries.
#include <bifold/bifold.hpp>
#include <bifold/interop/thrust.hpp>

#include <thrust/device_vector.h>
#include <thrust/unique.h>

#include <exception>
#include <iostream>
#include <vector>

namespace bf = bifold;

int main() try {
  static_cast<void>(bf::default_device());  // says why, if there is none
  thrust::device_vector<int> theirs = std::vector{5, 3, 5, 8, 3, 3, 1, 8};
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  {
    // The program's stream and memory go to Bifold...
    bf::Queue queue = bf::cuda::adopt_queue(stream);
    bf::sort(queue, bf::cuda::adopt_span(queue, theirs.data().get(), theirs.size()));

    // ...and Bifold's memory and pool go to Thrust.
    bf::Buffer<int> distinct{queue, theirs.size()};
    int* const first = bf::cuda::device_pointer(queue, distinct);
    int* const last =
        thrust::unique_copy(bf::cuda::thrust_policy(queue), theirs.begin(), theirs.end(), first);
    distinct.resize(queue, static_cast<std::size_t>(last - first));

    std::cout << distinct.size() << " distinct values, with a sum of "
              << bf::reduce(queue, distinct) << '\n';
  }
  cudaStreamDestroy(stream);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
