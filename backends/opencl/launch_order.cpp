#include "backends/opencl/launch_order.hpp"

#include <utility>

#include "backends/opencl/objects.hpp"

namespace bifold::backend {

cl_int LaunchOrder::take(cl_command_queue queue, const Range::Extent& items, const Enqueue& enqueue,
                         boost::compute::event& done) {
  const std::scoped_lock lock{mutex_};
  const bool new_range = items != items_;
  std::vector<cl_event> after;
  for (const Launch& earlier : new_range ? current_ : previous_) {
    if (earlier.queue != queue && execution_status(earlier.done) > CL_COMPLETE)
      after.push_back(earlier.done.get());
  }
  const cl_int status = enqueue(after, &done.get());
  if (status != CL_SUCCESS) return status;

  if (new_range) previous_ = std::exchange(current_, {});
  items_ = items;
  std::erase_if(current_, [&](const Launch& earlier) {
    return earlier.queue == queue || execution_status(earlier.done) <= CL_COMPLETE;
  });
  current_.push_back({queue, done});
  return status;
}

}  // namespace bifold::backend
