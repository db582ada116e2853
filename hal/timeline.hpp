#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "hal/contract.hpp"

namespace bifold::detail {

/// A stream, and how far the device is known to have got through it.
///
/// Work is dated by period, which costs a launch one atomic load instead of an event. A period ends
/// only when the host waits, or when someone else needs to know. Any thread may ask.
class Timeline {
 public:
  using Period = std::uint64_t;

  explicit Timeline(backend::Handle<backend::Stream> stream) : stream_{std::move(stream)} {}

  [[nodiscard]] backend::Stream& stream() const noexcept { return *stream_; }

  /// A period that covers all work whose enqueueing has returned.
  [[nodiscard]] Period now() const noexcept { return current_; }

  void finish();

  /// Finishes, for a stream that will get no more work: every period is then past.
  void close();
  [[nodiscard]] bool is_closed() const noexcept { return known_past(end_of_time); }

  /// True if a wait or an earlier poll has already shown it. Never calls the driver.
  [[nodiscard]] bool known_past(Period period) const noexcept { return period <= passed_; }

  /// Asks the driver, without waiting. Becomes true eventually if it is asked again.
  [[nodiscard]] bool is_past(Period period);

  /// Holds `other` back on the device until this stream is past `period`.
  void hold_back(backend::Stream& other, Period period);

 private:
  static constexpr Period end_of_time = ~Period{0};

  void place_marker();
  void note_passed(Period period) noexcept;

  backend::Handle<backend::Stream> stream_;
  std::atomic<Period> current_{1};
  std::atomic<Period> passed_{0};
  std::mutex mutex_;
  backend::Handle<backend::Marker> marker_;
  Period marked_ = 0;
};

/// The last time that one queue used a block of memory.
struct Use {
  std::shared_ptr<Timeline> timeline;
  Timeline::Period period = 0;
};

}  // namespace bifold::detail
