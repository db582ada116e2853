#include "backends/opencl/subgroups.hpp"

#include <dlfcn.h>

#include <bit>
#include <vector>

#include "backends/opencl/objects.hpp"

namespace bifold::backend {
namespace {

constexpr cl_device_info intel_subgroup_sizes = 0x4108;
constexpr cl_device_info amd_wavefront_width = 0x4043;
constexpr cl_uint khronos_subgroup_size = 0x2033;
constexpr std::size_t widest_subgroup = 64;
constexpr std::size_t widest_ballot = 128;

using SubgroupQuery = cl_int (*)(cl_kernel, cl_device_id, cl_uint, std::size_t, const void*,
                                 std::size_t, void*, std::size_t*);

// Null if the loader is older than OpenCL 2.1. Linking to it would keep Bifold from loading there.
SubgroupQuery subgroup_query() {
  return std::bit_cast<SubgroupQuery>(dlsym(RTLD_DEFAULT, "clGetKernelSubGroupInfo"));
}

}  // namespace

Subgroups::Subgroups(const boost::compute::device& device) : device_{device} {
  const auto offer = [&](std::size_t width) {
    if (std::has_single_bit(width) && width <= widest_subgroup) widths_ |= width;
  };
  if (device.supports_extension("cl_intel_subgroups") &&
      device.supports_extension("cl_intel_required_subgroup_size")) {
    extension_ = Extension::intel;
    flags_ = "-cl-std=CL1.2 -DBF_INTEL_SUBGROUPS";
    for (const std::size_t width : device.get_info<std::vector<std::size_t>>(intel_subgroup_sizes))
      offer(width);
  } else if (device.supports_extension("cl_amd_device_attribute_query")) {
    extension_ = Extension::amd;
    if ((device.type() & CL_DEVICE_TYPE_GPU) != 0)
      offer(device.get_info<cl_uint>(amd_wavefront_width));
  } else if (device.supports_extension("cl_khr_subgroup_shuffle") && device.check_version(2, 1) &&
             subgroup_query() != nullptr) {
    // Only a compiled kernel tells its width, and the library then narrows its own to fit.
    extension_ = Extension::khronos;
    flags_ = device.check_version(3, 0) ? "-cl-std=CL3.0 -DBF_KHRONOS_SUBGROUPS"
                                        : "-cl-std=CL2.0 -DBF_KHRONOS_SUBGROUPS";
    widths_ = (2 * widest_subgroup) - 1;
  }
}

std::optional<std::size_t> Subgroups::width_for(const boost::compute::kernel& kernel,
                                                std::size_t group_size) const {
  std::size_t width = 0;
  if (extension_ == Extension::amd) {
    check(clGetKernelWorkGroupInfo(kernel.get(), device_.id(),
                                   CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof width,
                                   &width, nullptr),
          "clGetKernelWorkGroupInfo");
    return width;
  }
  if (extension_ != Extension::khronos) return std::nullopt;
  check(subgroup_query()(kernel.get(), device_.id(), khronos_subgroup_size, sizeof group_size,
                         &group_size, sizeof width, &width, nullptr),
        "clGetKernelSubGroupInfo");
  return width <= widest_ballot ? width : 1;
}

}  // namespace bifold::backend
