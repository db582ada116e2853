// Preloaded, it makes every OpenCL device lack denormals, and so strict arithmetic.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <bit>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  const auto real = std::bit_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));
  const cl_int status = real(device, what, room, value, size);
  if (status == CL_SUCCESS && value != nullptr && what == CL_DEVICE_SINGLE_FP_CONFIG)
    *static_cast<cl_device_fp_config*>(value) &= ~cl_device_fp_config{CL_FP_DENORM};
  return status;
}
