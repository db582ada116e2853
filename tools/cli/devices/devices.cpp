#include "devices.hpp"

#include <bifold/device.hpp>
#include <bifold/error.hpp>

#include <exception>
#include <iomanip>
#include <optional>
#include <string>
#include <vector>

#include "bandwidth.hpp"
#include "json.hpp"

namespace cli {
namespace {

namespace bf = bifold;

std::string kind_name(bf::DeviceKind kind) {
  if (kind == bf::DeviceKind::gpu) return "gpu";
  return kind == bf::DeviceKind::cpu ? "cpu" : "other";
}

Json::Fields fields_of(const bf::DeviceInfo& info, bool is_default) {
  return {{"index", info.index},
          {"name", info.name},
          {"backend", bf::backend_name()},
          {"platform", info.platform},
          {"kind", kind_name(info.kind)},
          {"default", is_default},
          {"memory_bytes", info.memory_bytes},
          {"max_allocation_bytes", info.max_allocation_bytes},
          {"local_memory_bytes", info.local_memory_bytes},
          {"compute_units", info.compute_units},
          {"max_group_size", info.max_group_size},
          {"max_group_extent", info.max_group_extent},
          {"subgroup_size", info.subgroup_size},
          {"fp64", info.fp64},
          {"atomics64", info.atomics64},
          {"strict_arithmetic", info.strict_arithmetic}};
}

Json::Fields fields_of(const Bandwidth& measured) {
  return {{"bytes", measured.bytes},
          {"driver_allocation_us", measured.driver_allocation_us},
          {"pooled_allocation_us", measured.pooled_allocation_us},
          {"pinned_to_device_gb_s", measured.pinned_to_device},
          {"pinned_to_host_gb_s", measured.pinned_to_host},
          {"pageable_to_device_gb_s", measured.pageable_to_device},
          {"pageable_to_host_gb_s", measured.pageable_to_host},
          {"on_device_gb_s", measured.on_device}};
}

void print(const Bandwidth& measured, std::ostream& out) {
  out << std::fixed << std::setprecision(2) << "   allocating " << (measured.bytes >> 20U)
      << " MiB: " << measured.driver_allocation_us << " us from the driver, "
      << measured.pooled_allocation_us << " us from the pool\n"
      << std::setprecision(1) << "   host to device: " << measured.pinned_to_device
      << " GB/s pinned, " << measured.pageable_to_device << " GB/s pageable\n"
      << "   device to host: " << measured.pinned_to_host << " GB/s pinned, "
      << measured.pageable_to_host << " GB/s pageable\n"
      << "   on the device: " << measured.on_device << " GB/s copied\n";
}

void print(const bf::DeviceInfo& info, bool is_default, std::ostream& out) {
  const auto yes = [](bool flag) { return flag ? "yes" : "no"; };
  out << info.index << ": " << info.name << (is_default ? " (default)" : "") << "\n"
      << "   " << kind_name(info.kind) << ", " << bf::backend_name() << " through " << info.platform
      << "\n"
      << "   memory: " << (info.memory_bytes >> 20U) << " MiB, at most "
      << (info.max_allocation_bytes >> 20U) << " MiB in one buffer\n"
      << "   " << info.compute_units << " compute units; groups of up to " << info.max_group_size
      << " with " << (info.local_memory_bytes >> 10U) << " KiB of local memory\n"
      << "   fp64: " << yes(info.fp64) << ", strict arithmetic: " << yes(info.strict_arithmetic)
      << ", 64-bit atomics: " << yes(info.atomics64)
      << ", sub-groups: " << yes(info.subgroup_size != 0) << "\n";
}

}  // namespace

void list_devices(const DevicesOptions& options, std::ostream& out) {
  // A mistyped BIFOLD_DEVICE is just when the list is wanted.
  std::optional<bf::Device> chosen;
  std::exception_ptr no_default;
  try {
    chosen = bf::default_device();
  } catch (const bf::NoDevice&) {
    no_default = std::current_exception();
  }

  std::vector<Json> list;
  for (const bf::Device& device : bf::devices()) {
    if (options.json) {
      Json::Fields fields = fields_of(device.info(), device == chosen);
      if (options.bandwidth)
        fields.emplace_back("bandwidth", Json::object(fields_of(measure_bandwidth(device))));
      list.push_back(Json::object(fields));
    } else {
      print(device.info(), device == chosen, out);
      if (options.bandwidth) print(measure_bandwidth(device), out);
    }
  }
  if (options.json) out << Json{list}.text();
  if (no_default) std::rethrow_exception(no_default);
}

}  // namespace cli
