#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include "program.hpp"

bool own_work_is_right() {
  thrust::device_vector<unsigned> keys{3, 1, 2};
  thrust::sort(keys.begin(), keys.end());
  return keys[0] == 1 && keys[2] == 3;
}

std::ptrdiff_t device_bytes_in_use() {
  std::size_t free = 0;
  std::size_t all = 0;
  cudaMemGetInfo(&free, &all);
  return static_cast<std::ptrdiff_t>(all - free);
}
