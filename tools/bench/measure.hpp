#pragma once

#include <bifold/bifold.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

namespace bf = bifold;

/// One line of results. Times are medians in microseconds.
struct Row {
  std::string name;
  std::size_t n = 0;
  double bifold_us = 0;
  std::string peer;  ///< Empty if the backend has none for the case.
  double peer_us = 0;
  std::optional<double> copy_us;  ///< Of the input, on the device.
  std::size_t scratch_bytes = 0;
  std::size_t scratch_allowed = 0;
  std::string remark = {};
};

using Call = std::function<void()>;

/// Microseconds for one call.
using Clock = std::function<double(bf::Queue&, const Call&)>;

/// Between two events around one call on an idle queue.
double device_time(bf::Queue& queue, const Call& call);

/// The host's time in the call, averaged over a batch too short to fill the driver's queue.
double host_time(bf::Queue& queue, const Call& call);

/// From one call on an idle queue until that is idle again, by the host's clock.
double time_to_finish(bf::Queue& queue, const Call& call);

struct Runner {
  Call run;

  /// Comes before each timed run. If it is empty, another run does: what ran last decides what the
  /// cache holds, and how much of that is yet to be written.
  Call prepare = {};
};

/// The median time of each runner. They take turns, after a warm-up.
std::vector<double> race(bf::Queue& queue, const Clock& clock, const std::vector<Runner>& runners);

/// The pool memory that `call` needs on a new queue, beyond what is already in use.
std::size_t scratch_of(bf::Queue& queue, const std::function<void(bf::Queue&)>& call);

}  // namespace bench
