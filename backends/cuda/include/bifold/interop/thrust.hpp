#pragma once

// Thrust on Bifold's queues and memory. For the CUDA backend, in files that nvcc compiles.

#include <bifold/interop/cuda.hpp>

#include <thrust/system/cuda/execution_policy.h>

namespace bifold::cuda {

/// Runs a Thrust call on the queue, with temporary memory from its pool. The call waits only if it
/// returns something to the host. Pass spans as `device_pointer` gives them. The queue's device
/// must be the current one.
[[nodiscard]] inline auto thrust_policy(Queue& queue) {
  return thrust::cuda::par_nosync(PoolAllocator{queue}).on(native_stream(queue));
}

}  // namespace bifold::cuda
