#pragma once

#include <bifold/detail/mirror.hpp>
#include <bifold/queue.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hal/runtime/timeline.hpp"
#include "hal/support/interval_set.hpp"

namespace bifold::detail {

/// The two copies behind a MirroredVector. No element is stale on both sides.
///
/// An access has two steps, so that an algorithm that fails between them has lost nothing:
/// `prepare` makes a side ready, and `wrote` makes the other one stale.
class Mirror {
 public:
  Mirror(const std::optional<Device>& device, std::size_t element_size, FindScalars scalars)
      : device_{device}, element_size_{element_size}, scalars_{scalars} {}
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  [[nodiscard]] const std::optional<Device>& device() const noexcept { return device_; }
  [[nodiscard]] std::size_t element_size() const noexcept { return element_size_; }
  [[nodiscard]] Traffic traffic() const;

  void resize(std::size_t size, std::span<const std::byte> value);

  /// The host's copy of those elements, stale or not. Refuses, under the name `call`, any beyond
  /// the end.
  [[nodiscard]] std::byte* host_address(std::string_view call, Interval elements) const;

  std::byte* prepare_host(std::string_view call, Interval elements, Intent intent);
  void wrote_on_host(Interval elements);

  Region prepare_device(std::string_view call, Queue& queue, Interval elements, Intent intent);
  void wrote_on_device(Interval elements);

 private:
  [[nodiscard]] std::span<std::byte> on_host(Interval elements) const noexcept;
  [[nodiscard]] Region on_device(Interval elements) const noexcept;
  void grow_on_host(std::size_t size);
  void grow_on_device(std::string_view call, Queue& queue);
  void order_after_other_queues(Queue& queue);
  void fetch(std::span<const Interval> stale);

  std::optional<Device> device_;
  std::size_t element_size_;
  FindScalars scalars_;
  mutable std::mutex mutex_;
  std::size_t size_ = 0;

  std::shared_ptr<std::byte> host_memory_;
  std::size_t host_capacity_ = 0;
  IntervalSet stale_on_host_;
  Event uploaded_;  // until then, the device reads the host's memory

  std::shared_ptr<Allocation> device_memory_;
  std::size_t device_capacity_ = 0;
  IntervalSet stale_on_device_;
  std::weak_ptr<QueueState> last_writer_;
  std::vector<std::shared_ptr<Timeline>> users_;

  Traffic traffic_;
};

inline Interval elements_of(const MirrorRange& range) noexcept {
  return {range.offset, range.offset + range.count};
}

}  // namespace bifold::detail
