#pragma once

#include <bifold/detail/region.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include "hal/contract/driver.hpp"
#include "hal/runtime/pool.hpp"
#include "hal/runtime/timeline.hpp"

namespace bifold::detail {

class QueueState;

/// A block on loan from a device's pool, or from the caller. It notes which queues use the block,
/// so that the pool never hands it out too early.
class Allocation : public std::enable_shared_from_this<Allocation> {
 public:
  /// `pool` is one of the device's.
  Allocation(std::shared_ptr<DeviceState> device, Pool& pool,
             const std::shared_ptr<Timeline>& timeline, std::size_t bytes);
  Allocation(std::shared_ptr<DeviceState> device, backend::Handle<backend::Memory> adopted);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] const DeviceState& device() const noexcept { return *device_; }
  [[nodiscard]] const backend::Memory& memory() const noexcept { return *block_.memory; }

  [[nodiscard]] bool is_mapped() const noexcept { return mapped_; }
  void set_mapped(bool mapped) noexcept { mapped_ = mapped; }

  /// Call before enqueueing work on the block: it orders that work after the last owner's.
  void begin_use(const std::shared_ptr<Timeline>& timeline) {
    if (regular_ != timeline.get()) begin_irregular_use(timeline);
  }

  /// Call once that work is enqueued.
  void end_use(const Timeline& timeline) noexcept {
    if (regular_ != &timeline) return end_irregular_use(timeline);
    regular_period_.store(timeline.now(), std::memory_order_relaxed);
  }

  /// Whether no work on another stream has used the block.
  [[nodiscard]] bool is_used_only_by(const Timeline& timeline);

  /// For work that Bifold does not enqueue itself: the block counts as in use until it is freed.
  void expose_to(const std::shared_ptr<Timeline>& timeline);

  /// Sets the first `bytes` to all ones, which make a NaN. Work on any queue comes after that.
  void poison(QueueState& queue, std::size_t bytes);

  // Under BIFOLD_CHECK, the launches that write the block take turns. Call these with the device's
  // `guarded_launches` locked.
  void follow_guarded_launch(const Timeline& timeline) const;
  void note_guarded_launch(const Timeline& timeline);

 private:
  void begin_irregular_use(const std::shared_ptr<Timeline>& timeline);
  void end_irregular_use(const Timeline& timeline) noexcept;

  std::shared_ptr<DeviceState> device_;
  Pool* pool_ = nullptr;  // null if the memory is the caller's
  Block block_;
  Use last_owner_;
  backend::Handle<backend::NativeEvent> guarded_launch_;
  bool exposed_ = false;
  std::atomic<bool> mapped_ = false;
  std::mutex mutex_;

  // Most blocks meet one queue. Its entry in `block_.uses` gets its period only at the end, and so
  // its launches need no lock.
  std::atomic<const Timeline*> regular_ = nullptr;
  std::atomic<Timeline::Period> regular_period_ = 0;
};

/// Null for no bytes.
std::shared_ptr<Allocation> allocate(Queue& queue, std::size_t bytes);

/// From the pool, even during a capture. `bytes` is not 0.
std::shared_ptr<Allocation> allocate_uncaptured(Queue& queue, std::size_t bytes);

/// For fault records and the switches. It counts towards neither the device's usage nor its limit.
std::shared_ptr<Allocation> allocate_uncounted(const QueueState& queue, std::size_t bytes);

inline backend::Address address_of(const Region& region) noexcept {
  if (region.count == 0) return {};
  return {&region.allocation->memory(), region.offset};
}

/// For a region that is not empty.
inline backend::Location location_of(const Region& region) noexcept {
  backend::Location location = backend::locate(region.allocation->memory());
  location.offset += region.offset;
  return location;
}

/// `count` elements of `region` from `first` on.
inline Region slice(const Region& region, std::size_t first, std::size_t count) noexcept {
  return {region.allocation, region.offset + (first * region.element_size), count,
          region.element_size, region.scalars};
}

/// Pool memory for the length of one call. The queue's order makes it safe to drop at once.
class Scratch {
 public:
  Scratch(Queue& queue, std::size_t count, std::size_t element_size)
      : allocation_{allocate(queue, count * element_size)},
        region_{allocation_.get(), 0, count, element_size} {}

  [[nodiscard]] const Region& region() const noexcept { return region_; }

 private:
  std::shared_ptr<Allocation> allocation_;
  Region region_;
};

}  // namespace bifold::detail
