#include <bifold/device.hpp>
#include <bifold/error.hpp>

#include <algorithm>
#include <charconv>
#include <tuple>

#include "hal/runtime/device_state.hpp"
#include "hal/support/text.hpp"
#include "hal/support/until_exit.hpp"

namespace bifold {
namespace {

using detail::Access;
using detail::cat;

struct Registry {
  std::vector<Device> devices;
  std::string why_none;

  Registry() {
    backend::Enumeration enumeration = backend::find_devices();
    why_none = std::move(enumeration.why_none);
    if (!enumeration.devices.empty()) detail::watch_for_forks();
    for (backend::Description& found : enumeration.devices) {
      found.info.index = devices.size();
      devices.push_back(Access::device(std::make_shared<detail::DeviceState>(std::move(found))));
    }
  }
};

const Registry& registry() { return detail::until_exit<Registry>(); }

const std::vector<Device>& some_devices() {
  if (registry().devices.empty()) throw NoDevice{registry().why_none};
  return registry().devices;
}

bool is_chosen(const DeviceInfo& device, std::string_view choice) {
  // A small number is an index; a larger one is part of a name, as in "4090".
  constexpr std::size_t highest_index = 99;
  std::size_t index = 0;
  const char* const end = choice.data() + choice.size();
  const auto parsed = std::from_chars(choice.data(), end, index);
  if (parsed.ec == std::errc{} && parsed.ptr == end && index <= highest_index) {
    return device.index == index;
  }
  const std::string text = detail::lower_case(cat(device.name, "\n", device.platform));
  return text.find(detail::lower_case(choice)) != std::string::npos;
}

Device choose(std::string_view chooser, std::string_view choice) {
  std::string listing;
  for (const Device& device : some_devices()) {
    const DeviceInfo& info = device.info();
    if (is_chosen(info, choice)) return device;
    listing += cat("\n  ", info.index, ": ", info.name, " (", info.platform, ")");
  }
  throw NoDevice{cat(chooser, ": no ", backend_name(), " device matches \"", choice,
                     "\"; give an index or part of a name from", listing)};
}

auto merit(const Device& device) {
  const backend::Description& description = Access::state(device).description();
  const DeviceInfo& info = description.info;
  return std::tuple{info.kind == DeviceKind::gpu, info.kind == DeviceKind::cpu,
                    description.dedicated_memory, info.compute_units, info.memory_bytes};
}

}  // namespace

const DeviceInfo& Device::info() const noexcept { return state_->info(); }
BuildCounts Device::build_counts() const noexcept { return state_->build_counts(); }
MemoryUsage Device::memory_usage() const { return state_->pool().usage(); }
void Device::reset_peak_memory() const { state_->pool().reset_peak(); }
void Device::release_cached_memory() const {
  state_->pool().release_cached();
  state_->uncounted_pool().release_cached();
}
void Device::set_memory_limit(std::optional<std::size_t> bytes) const {
  state_->pool().set_limit(bytes);
}

std::string_view backend_name() noexcept { return backend::name(); }

std::vector<Device> devices() { return registry().devices; }

Device find_device(std::string_view choice) { return choose("find_device", choice); }

Device default_device() {
  const std::string choice = detail::environment("BIFOLD_DEVICE");
  if (!choice.empty()) return choose("BIFOLD_DEVICE", choice);
  return *std::ranges::max_element(some_devices(), {}, merit);
}

std::optional<Device> available_device() {
  if (registry().devices.empty()) return std::nullopt;
  Device device = default_device();
  try {
    Access::state(device).wake();
  } catch (const Error&) {
    return std::nullopt;
  }
  return device;
}

}  // namespace bifold
