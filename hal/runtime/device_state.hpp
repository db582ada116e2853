#pragma once

#include <bifold/device.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "hal/contract/driver.hpp"
#include "hal/runtime/access.hpp"
#include "hal/runtime/fault_snapshot.hpp"
#include "hal/runtime/pool.hpp"
#include "hal/support/fork.hpp"

namespace bifold::detail {

class InternalPrograms;

/// What all handles to one device share.
class DeviceState {
 public:
  explicit DeviceState(backend::Description description,
                       backend::Handle<backend::Context> context = {})
      : description_{std::move(description)},
        context_{std::move(context)},
        pool_{description_.info},
        uncounted_pool_{description_.info} {}

  [[nodiscard]] const backend::Description& description() const noexcept { return description_; }
  [[nodiscard]] const DeviceInfo& info() const noexcept { return description_.info; }
  [[nodiscard]] Pool& pool() noexcept { return pool_; }
  [[nodiscard]] Pool& uncounted_pool() noexcept { return uncounted_pool_; }
  [[nodiscard]] std::mutex& guarded_launches() noexcept { return guarded_launches_; }
  [[nodiscard]] OrphanedFaults& orphaned_faults() noexcept { return orphaned_faults_; }
  [[nodiscard]] const std::shared_ptr<SnapshotMemory>& snapshot_memory() const noexcept {
    return snapshot_memory_;
  }

  /// The launch layer's programs, which `make` makes at the first call.
  template <class Make>
  InternalPrograms& internal_programs(const Make& make) {
    std::call_once(has_programs_, [&] { programs_ = make(); });
    return *programs_;
  }

  /// Opened on first use, so that listing devices wakes none of them.
  const backend::Handle<backend::Context>& context() {
    check_not_forked();
    const std::scoped_lock lock{opening_};
    if (!context_) context_ = backend::open_device(description_);
    return context_;
  }

  [[nodiscard]] backend::Handle<backend::Context> context_if_open() {
    const std::scoped_lock lock{opening_};
    return context_;
  }

  /// Loads the driver, and throws if the device cannot be used.
  void wake() {
    check_not_forked();
    if (awake_) return;
    backend::make_stream(context(), false);
    awake_ = true;
  }

  /// For an adopted context: tells caches that hold this device to let it go.
  void disown() noexcept { disowned_ = true; }
  [[nodiscard]] bool is_disowned() const noexcept { return disowned_; }

  [[nodiscard]] BuildCounts build_counts() const noexcept { return {compiled_, loaded_}; }
  void count_compiled() noexcept { ++compiled_; }
  void count_loaded() noexcept { ++loaded_; }

 private:
  backend::Description description_;
  std::mutex opening_;
  backend::Handle<backend::Context> context_;
  Pool pool_;
  Pool uncounted_pool_;
  std::mutex guarded_launches_;
  std::once_flag has_programs_;
  std::shared_ptr<InternalPrograms> programs_;
  std::shared_ptr<SnapshotMemory> snapshot_memory_ = std::make_shared<SnapshotMemory>();
  OrphanedFaults orphaned_faults_;
  std::atomic<bool> awake_ = false;
  std::atomic<bool> disowned_ = false;
  std::atomic<std::size_t> compiled_ = 0;
  std::atomic<std::size_t> loaded_ = 0;
};

}  // namespace bifold::detail
