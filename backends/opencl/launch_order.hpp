#pragma once

#include <boost/compute/event.hpp>

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "hal/contract/driver.hpp"

namespace bifold::backend {

/// Keeps launches of one kernel from overlapping unless they have the same range.
class LaunchOrder {
 public:
  using Enqueue = std::function<cl_int(std::span<const cl_event> after, cl_event* done)>;

  /// Gives `enqueue`'s status, and in `done` its event.
  cl_int take(cl_command_queue queue, const Range::Extent& items, const Enqueue& enqueue,
              boost::compute::event& done);

 private:
  struct Launch {
    cl_command_queue queue = nullptr;
    boost::compute::event done;
  };

  std::mutex mutex_;
  Range::Extent items_{};
  std::vector<Launch> current_;   // the last on each queue with that range
  std::vector<Launch> previous_;  // the same for the range before, which those all follow
};

}  // namespace bifold::backend
