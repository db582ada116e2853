#pragma once

#include <bifold/detail/export.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bifold {

namespace detail {
class DeviceState;
struct Access;
}  // namespace detail

enum class DeviceKind { gpu, cpu, other };

struct DeviceInfo {
  std::size_t index = 0;  ///< Its place in `devices()`.
  std::string name;
  std::string platform;  ///< The driver and its version.
  DeviceKind kind = DeviceKind::other;
  std::size_t memory_bytes = 0;
  std::size_t max_allocation_bytes = 0;
  std::size_t local_memory_bytes = 0;  ///< For one work-group.
  std::size_t compute_units = 0;
  std::size_t max_group_size = 0;                 ///< Work-items in one group.
  std::array<std::size_t, 3> max_group_extent{};  ///< The same, along each axis.
  std::size_t subgroup_size = 0;                  ///< 0 where the dialect has no sub-groups.
  bool fp64 = false;
  bool atomics64 = false;
  bool strict_arithmetic = false;  ///< If false, floats here may differ from other devices'.
};

/// A snapshot of a device's memory pool.
struct MemoryUsage {
  std::size_t used_bytes = 0;          ///< In live buffers and scratch.
  std::size_t cached_bytes = 0;        ///< Freed, and kept for reuse.
  std::size_t peak_used_bytes = 0;     ///< Since the last `reset_peak_memory`.
  std::size_t driver_allocations = 0;  ///< Blocks ever taken from the driver.
};

/// How the programs on a device have been built so far, Bifold's own included.
struct BuildCounts {
  std::size_t compiled = 0;
  std::size_t loaded = 0;  ///< From the disk cache or a binary.
};

/// A cheap shared handle. All handles to one device share its pool and its compiled kernels, and
/// may be used from any thread.
class BIFOLD_API Device {
 public:
  // Moving copies, so that no handle is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;
  ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const noexcept;

  [[nodiscard]] BuildCounts build_counts() const noexcept;

  [[nodiscard]] MemoryUsage memory_usage() const;
  void reset_peak_memory() const;

  /// Returns the pool's cached blocks to the driver. May wait for work that still uses them.
  void release_cached_memory() const;

  /// Caps used plus cached bytes; `std::nullopt` lifts the cap. Live buffers are never taken away.
  void set_memory_limit(std::optional<std::size_t> bytes) const;

  friend bool operator==(const Device&, const Device&) = default;

 private:
  friend struct detail::Access;
  explicit Device(std::shared_ptr<detail::DeviceState> state) : state_{std::move(state)} {}

  std::shared_ptr<detail::DeviceState> state_;
};

/// "CUDA" or "OpenCL".
[[nodiscard]] BIFOLD_API std::string_view backend_name() noexcept;

/// Every device of the backend; none if there is no driver.
[[nodiscard]] BIFOLD_API std::vector<Device> devices();

/// The device with that index, or the first whose name or platform contains `choice` in any letter
/// case. Throws NoDevice, listing what there is.
[[nodiscard]] BIFOLD_API Device find_device(std::string_view choice);

/// The device that `BIFOLD_DEVICE` chooses, else the best GPU, else a CPU. Throws NoDevice.
[[nodiscard]] BIFOLD_API Device default_device();

/// The same, if there is one and its driver gives a queue. Otherwise nothing.
/// Throws NoDevice only if there are devices and `BIFOLD_DEVICE` matches none.
[[nodiscard]] BIFOLD_API std::optional<Device> available_device();

}  // namespace bifold
