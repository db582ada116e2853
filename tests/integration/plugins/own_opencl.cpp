#define CL_TARGET_OPENCL_VERSION 120
#include <malloc.h>
#include <boost/compute/container/vector.hpp>

#include "program.hpp"

bool own_work_is_right() {
  const boost::compute::vector<int> sevens(std::size_t{3}, 7,
                                           boost::compute::system::default_queue());
  boost::compute::system::finish();
  return sevens.back() == 7;
}

// A CPU device's large buffers.
std::ptrdiff_t device_bytes_in_use() { return static_cast<std::ptrdiff_t>(mallinfo2().hblkhd); }
