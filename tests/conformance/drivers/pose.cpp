// Preloaded, it makes every OpenCL device pose as what POSE_AS names:
//
//   gpu            one for which Bifold and Boost.Compute have other kernels
//   amd gpu        the same, with AMD's extension and wavefronts of 64
//   old gpu        a GPU without 64-bit atomics
//   not intel      one with only the Khronos extensions for sub-groups
//   no doubles     one without them
//   few registers  one that finds, once it has compiled a kernel, that its groups hold only 96
//   nvidia card    another driver's device with NVIDIA's extension, as PoCL has for CUDA
//   unreliable     one that takes each launch of a kernel named doomed, and tells only its event
//                  that it failed
//
// If KEEP_TEXTS_IN names a folder, the text of each program goes into a file there.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace {

constexpr cl_uint wavefront = 64;

std::string_view setting(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

// How their names start.
const char* hidden_extensions(std::string_view pose) {
  if (pose == "no doubles") return "cl_khr_fp64";
  if (pose == "old gpu") return "cl_khr_int64_";
  return pose == "not intel" ? "cl_intel_" : nullptr;
}

template <class Function>
Function* real(Function* /*own*/, const char* name) {
  return std::bit_cast<Function*>(dlsym(RTLD_NEXT, name));
}

cl_int answer(const void* data, size_t bytes, void* value, size_t* size) {
  if (value != nullptr) std::memcpy(value, data, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  const std::string_view pose = setting("POSE_AS");
  if (pose == "nvidia card") {
    constexpr std::string_view extensions = "cl_nv_device_attribute_query";
    constexpr cl_device_info major_version = 0x4000;
    constexpr cl_uint version = 8;
    if (what == CL_DEVICE_EXTENSIONS) {
      return answer(extensions.begin(), extensions.size() + 1, value, size);
    }
    if ((what & ~1U) == major_version) return answer(&version, sizeof version, value, size);
  }
  if (pose == "amd gpu") {
    constexpr std::string_view extensions =
        "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
        "cl_amd_device_attribute_query";
    constexpr cl_device_info wavefront_width = 0x4043;
    if (what == CL_DEVICE_EXTENSIONS) {
      return answer(extensions.begin(), extensions.size() + 1, value, size);
    }
    if (what == wavefront_width) return answer(&wavefront, sizeof wavefront, value, size);
  }
  const cl_int status = real(clGetDeviceInfo, "clGetDeviceInfo")(device, what, room, value, size);
  if (status != CL_SUCCESS || value == nullptr) return status;

  if (pose.ends_with("gpu") && what == CL_DEVICE_TYPE) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  } else if (const char* hidden = hidden_extensions(pose);
             hidden != nullptr && what == CL_DEVICE_EXTENSIONS) {
    while (char* found = std::strstr(static_cast<char*>(value), hidden)) *found = 'x';
  }
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t room, void* value,
                                size_t* size) {
  const std::string_view pose = setting("POSE_AS");
  const bool is_amd = pose == "amd gpu" && what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
  if (is_amd || (pose == "few registers" && what == CL_KERNEL_WORK_GROUP_SIZE)) {
    const size_t limit = is_amd ? wavefront : 96;
    return answer(&limit, sizeof limit, value, size);
  }
  return real(clGetKernelWorkGroupInfo, "clGetKernelWorkGroupInfo")(kernel, device, what, room,
                                                                    value, size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint waits, const cl_event* after, cl_event* done) {
  std::array<char, 256> name{};
  if (setting("POSE_AS") == "unreliable") {
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  }
  if (std::string_view{name.data()} != "bf_kernel_doomed") {
    return real(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(queue, kernel, axes, offset,
                                                                  items, group, waits, after, done);
  }
  if (done == nullptr) return CL_SUCCESS;
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context),
                        nullptr);
  *done = clCreateUserEvent(context, nullptr);
  return clSetUserEventStatus(*done, CL_OUT_OF_RESOURCES);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  if (const std::string folder{setting("KEEP_TEXTS_IN")}; !folder.empty() && lengths == nullptr) {
    const std::string_view text = *texts;
    std::ofstream{folder + "/" + std::to_string(std::hash<std::string_view>{}(text)) + ".cl"}
        << text;
  }
  return real(clCreateProgramWithSource, "clCreateProgramWithSource")(context, count, texts,
                                                                      lengths, status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
