#include "backends/opencl/command_log.hpp"

#include <utility>

#include "backends/opencl/objects.hpp"
#include "hal/support/text.hpp"
#include "hal/support/unthrown.hpp"

namespace bifold::backend {

CommandLog::~CommandLog() {
  drop_ended();
  if (failures_ != thrown_) detail::report_unthrown(DeviceError{cause_});
}

void CommandLog::add(boost::compute::event done, std::string_view name) {
  constexpr std::size_t fewest_to_drop = 32;
  const std::scoped_lock lock{mutex_};
  pending_.push_back({std::move(done), std::string{name}});
  // At each doubling, so that a long backlog is not asked again for every command.
  if (pending_.size() >= (2 * pending_after_drop_) + fewest_to_drop) drop_ended();
}

std::size_t CommandLog::thrown() {
  const std::scoped_lock lock{mutex_};
  return thrown_;
}

std::optional<DeviceError> CommandLog::failure_beyond(std::size_t& known) {
  const std::scoped_lock lock{mutex_};
  drop_ended();
  if (known == failures_) return std::nullopt;
  known = thrown_ = failures_;
  return DeviceError{cause_};
}

void CommandLog::drop_ended() {
  std::erase_if(pending_, [this](const Command& command) {
    const cl_int status = execution_status(command.done);
    if (status < 0 && failures_++ == thrown_) {
      cause_ = detail::cat("the driver took ", command.name, " and then failed it (OpenCL status ",
                           status, "); its outputs, and what was computed from them, are wrong");
    }
    return status <= CL_COMPLETE;
  });
  pending_after_drop_ = pending_.size();
}

}  // namespace bifold::backend
