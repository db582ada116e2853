#pragma once

#include <bifold/detail/region.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hal/allocation.hpp"

namespace bifold::detail {

inline constexpr std::string_view count_overflow = "a count on the device is above its capacity";

/// A queue's record of the first fault raised on the device since its last wait.
/// dialect/fault.kernel writes the record.
class FaultLog {
 public:
  /// What a `Fault` parameter stands for.
  struct Ticket {
    Region record;
    std::uint64_t number = 0;  ///< The launch in the upper half, its call site in the lower.
  };

  /// Prepares for one launch that may raise a fault.
  Ticket arm(Queue& queue, std::string_view kernel, std::string_view message);

  /// Waits for the queue, and throws KernelFault if one was raised.
  void finish_and_report(QueueState& queue);

 private:
  struct Site {
    std::string kernel;
    std::string message;
  };

  static void clear_record(QueueState& queue, const Region& record);

  std::optional<Scratch> record_;
  std::vector<Site> sites_;  // armed since the last wait; a repeated call adds nothing
  std::uint32_t launches_ = 0;
};

}  // namespace bifold::detail
