// Preloaded, it makes every OpenCL device pose as what POSE_AS names: a "gpu", for which
// Boost.Compute has other kernels, or one with "no doubles".
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <string_view>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  const auto real = std::bit_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));
  const cl_int status = real(device, what, room, value, size);
  const char* const chosen = std::getenv("POSE_AS");  // NOLINT(concurrency-mt-unsafe)
  if (status != CL_SUCCESS || value == nullptr || chosen == nullptr) return status;

  const std::string_view pose = chosen;
  if (pose == "gpu" && what == CL_DEVICE_TYPE) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  } else if (pose == "no doubles" && what == CL_DEVICE_EXTENSIONS) {
    if (char* found = std::strstr(static_cast<char*>(value), "cl_khr_fp64")) *found = 'x';
  }
  return status;
}
