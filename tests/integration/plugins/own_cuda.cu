#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <vector>

#include "program.hpp"

bool own_work_is_right() {
  thrust::device_vector<unsigned> keys = std::vector{3U, 1U, 2U};
  thrust::sort(keys.begin(), keys.end());
  return keys[0] == 1 && keys[2] == 3;
}

std::ptrdiff_t device_bytes_in_use() {
  std::size_t free = 0;
  std::size_t all = 0;
  cudaMemGetInfo(&free, &all);
  return static_cast<std::ptrdiff_t>(all - free);
}
