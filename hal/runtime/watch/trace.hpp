#pragma once

// BIFOLD_TRACE. A line is `queue:step call name[count]=hash...`.

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "hal/runtime/checks.hpp"
#include "hal/runtime/watch/log_file.hpp"

namespace bifold::detail {

/// The process's trace. Any thread may use it.
class Trace {
 public:
  Trace(std::string_view variable, const std::string& path) : file_{variable, path} {}

 private:
  friend class QueueTrace;

  void write(std::string_view line);

  std::mutex mutex_;
  LogFile file_;
  std::size_t queues_ = 0;
  std::set<std::size_t> unused_numbers_;
  std::list<std::string> unfinished_;  // they end the file, in case the process ends in them
};

/// One queue's part of the trace. Queues are numbered as they are made, so that the numbers do not
/// depend on which thread gets to work first.
class QueueTrace {
 public:
  using Unfinished = std::list<std::string>::iterator;

  explicit QueueTrace(std::shared_ptr<Trace> trace);
  QueueTrace(const QueueTrace&) = delete;
  QueueTrace& operator=(const QueueTrace&) = delete;

  /// A queue with no lines, such as the library's own, gives its number back unless a later one is
  /// in use.
  ~QueueTrace();

  // These throw FileError.
  [[nodiscard]] Unfinished begin(std::string_view call);
  void end(Unfinished begun, std::string_view call, std::string_view outcome);

 private:
  std::shared_ptr<Trace> trace_;
  std::size_t number_;
  std::uint64_t steps_ = 0;
};

/// Waits for the queue, and gives what follows the call's name: the spans' hashes, or else the
/// queue's pending fault, after which they are unspecified. The fault stays pending.
std::string outcome_of(QueueState& queue, std::span<const Named> written);

/// The part of that for one span, whose elements are on the host.
std::string outcome_of(const Named& span);

}  // namespace bifold::detail
