#pragma once

#include <bifold/error.hpp>

#include <boost/compute/event.hpp>

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::backend {

/// Follows a context's commands until they end. A command that fails after it was enqueued need
/// tell only its own event: `clFinish` and later markers may succeed. Any thread may use it.
///
/// OpenCL does not say what else such a failure spoils, so each queue of the context is told.
class CommandLog {
 public:
  CommandLog() = default;
  CommandLog(const CommandLog&) = delete;
  CommandLog& operator=(const CommandLog&) = delete;

  /// Writes a failure that nobody was thrown to standard error.
  ~CommandLog();

  void add(boost::compute::event done, std::string_view name);

  /// How many failures have been thrown to anyone.
  [[nodiscard]] std::size_t thrown();

  /// What to throw, if more than `known` commands have failed. Updates that number.
  [[nodiscard]] std::optional<DeviceError> failure_beyond(std::size_t& known);

 private:
  struct Command {
    boost::compute::event done;
    std::string name;
  };

  void drop_ended();

  std::mutex mutex_;
  std::vector<Command> pending_;
  std::size_t pending_after_drop_ = 0;
  std::size_t failures_ = 0;
  std::size_t thrown_ = 0;
  std::string cause_;  // of the first failure that was not yet thrown, or else the last that was
};

}  // namespace bifold::backend
