#pragma once

#include <bifold/detail/region.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "hal/runtime/allocation.hpp"
#include "hal/runtime/fault_snapshot.hpp"

namespace bifold::detail {

inline constexpr std::string_view count_overflow = "a count on the device is above its capacity";

/// A queue's record of the first fault raised on the device since its last wait, and the faults of
/// other queues' work that it has been made to wait for. dialect/fault.kernel writes the record.
class FaultLog {
 public:
  /// What a `Fault` parameter stands for.
  struct Ticket {
    Region record;
    std::uint64_t number = 0;  ///< The launch in the upper half, its call site in the lower.
  };

  /// Allocates the record. A queue does so when it is made, or a call could run out of memory at a
  /// late launch, after it has written some of its outputs.
  void reserve(const QueueState& queue);

  /// Prepares for one launch that may raise a fault.
  Ticket arm(Queue& queue, std::string_view kernel, std::string_view message,
             const ExplainFault& explain = {});

  // A graph has a log of its own, which is armed once and never waited for.

  /// Prepares for one launch that passes on a fault from that log's record. The ticket has the
  /// first of that log's sites.
  Ticket arm_for_sites_of(Queue& queue, const FaultLog& graph);
  [[nodiscard]] bool is_armed() const noexcept { return sites_ != nullptr; }
  [[nodiscard]] Region record() const noexcept { return record_; }

  /// Waits for the queue, and throws KernelFault if one was raised or inherited.
  void finish_and_throw(QueueState& queue);

  /// The same for a queue that ends. Its own fault, unless thrown before, goes to standard error.
  void finish_and_report(QueueState& queue);

  /// Of the work so far. Null if none of that can raise a fault. Does not wait.
  std::shared_ptr<const FaultSnapshot> snapshot(QueueState& queue);

  /// That, and those inherited: all that an event recorded now has to throw.
  FaultSnapshots snapshots(QueueState& queue);

  /// The same. This alone may be called by a thread that does not have the queue.
  FaultSnapshots snapshots_for_any_thread(QueueState& queue);

  /// For the work of other queues that this one's will follow.
  void inherit(const FaultSnapshots& snapshots);

 private:
  Ticket next_ticket(Queue& queue);
  std::optional<KernelFault> finish_and_take(QueueState& queue);
  void drop_clean_snapshots();

  std::mutex mutex_;  // the queue's thread holds it to change what other threads read
  std::shared_ptr<Allocation> memory_;
  Region record_;                      // empty until the first ticket clears it
  std::shared_ptr<FaultSites> sites_;  // null if nothing was armed since the last wait
  std::shared_ptr<const FaultSnapshot> latest_;
  FaultSnapshots inherited_;
  std::uint32_t launches_ = 0;
};

}  // namespace bifold::detail
