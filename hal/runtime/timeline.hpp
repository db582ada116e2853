#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "hal/contract/driver.hpp"

namespace bifold::detail {

/// A stream, and how far the device is known to have got through it.
///
/// Work is dated by period, which costs a launch one atomic load instead of an event. A period ends
/// only when the host waits, or when someone else needs to know. Any thread may ask.
class Timeline {
 public:
  using Period = std::uint64_t;

  explicit Timeline(backend::Handle<backend::Stream> stream)
      : stream_{std::move(stream)}, identity_{backend::identity(*stream_)} {}

  // These two are for the thread that has the queue.
  [[nodiscard]] backend::Stream& stream() const noexcept { return *stream_; }
  void finish();

  [[nodiscard]] std::uint64_t identity() const noexcept { return identity_; }

  /// Each adoption of a stream has a timeline of its own, but their work is in one order.
  [[nodiscard]] bool shares_stream_with(const Timeline& other) const noexcept {
    return identity_ == other.identity_;
  }

  /// A period that covers all work whose enqueueing has returned.
  [[nodiscard]] Period now() const noexcept { return current_; }

  /// Finishes, for a stream that will get no more work: every period is then past.
  void close();

  /// The same without waiting, for a stream that its owner may now destroy. One last event
  /// answers all later questions.
  void let_go();

  /// Whether it will get no more work.
  [[nodiscard]] bool has_ended() const noexcept { return ended_; }

  /// Whether `later`'s work from now on comes after all of this one's.
  [[nodiscard]] bool is_succeeded_by(const Timeline& later) const noexcept {
    return ended_ && shares_stream_with(later);
  }

  /// Whether it has ended, and has done all that it had.
  [[nodiscard]] bool is_over();

  /// True if a wait or an earlier poll has already shown it. Never calls the driver.
  [[nodiscard]] bool known_past(Period period) const noexcept { return period <= passed_; }

  /// Asks the driver, without waiting. Becomes true eventually if it is asked again.
  [[nodiscard]] bool is_past(Period period);

  void wait_until_past(Period period);

  /// Holds `other` back on the device until this stream is past `period`.
  void hold_back(backend::Stream& other, Period period);

 private:
  static constexpr Period end_of_time = ~Period{0};

  backend::Handle<backend::NativeEvent> event_after(Period period);
  void poll();
  void record_event();
  void note_passed(Period period) noexcept;

  backend::Handle<backend::Stream> stream_;
  std::uint64_t identity_;
  std::atomic<Period> current_{1};
  std::atomic<Period> passed_{0};
  std::atomic<bool> ended_ = false;
  std::mutex mutex_;
  backend::Handle<backend::NativeEvent> event_;
  Period recorded_ = 0;
};

/// The last time that one queue used a block of memory.
struct Use {
  std::shared_ptr<Timeline> timeline;
  Timeline::Period period = 0;
};

}  // namespace bifold::detail
