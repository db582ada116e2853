#pragma once

// The contract's opaque types, as OpenCL objects held by Boost.Compute.

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/context.hpp>
#include <boost/compute/event.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>

#include <cstddef>
#include <deque>
#include <mutex>
#include <string_view>
#include <vector>

#include "backends/opencl/quirks.hpp"
#include "hal/contract.hpp"

namespace bifold::backend {

struct Context {
  DeviceInfo info;
  Quirks quirks;
  cl_device_id device = nullptr;
  boost::compute::context context;
  bool rounds_division = false;  ///< Whether the compiler can be asked to round it correctly.
};

struct Stream {
  /// A copy of the host's data, kept until the device has read it.
  struct Upload {
    std::vector<std::byte> bytes;
    boost::compute::event done;
  };

  Handle<Context> context;
  boost::compute::command_queue queue;
  std::mutex uploads_mutex;
  std::deque<Upload> uploads;
  std::size_t upload_bytes = 0;
};

struct Marker {
  boost::compute::event event;
};

struct Memory {
  boost::compute::buffer buffer;
};

struct Module {
  Handle<Context> context;
  boost::compute::program program;
};

struct Function {
  boost::compute::kernel kernel;
  std::mutex mutex;  ///< Setting a kernel's arguments and enqueueing it must be one step.
};

[[noreturn]] void fail(cl_int status, std::string_view call);

inline void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) fail(status, call);
}

}  // namespace bifold::backend
