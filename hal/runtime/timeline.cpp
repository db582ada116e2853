#include "hal/runtime/timeline.hpp"

#include "hal/support/fork.hpp"

namespace bifold::detail {

void Timeline::finish() {
  const Period ending = current_++;
  backend::finish(*stream_);
  note_passed(ending);
  backend::throw_if_failed(*stream_);
}

void Timeline::close() {
  ended_ = true;
  backend::finish(*stream_);
  note_passed(end_of_time);
}

void Timeline::let_go() {
  const std::scoped_lock lock{mutex_};
  const backend::Handle<backend::Stream> stream = std::exchange(stream_, nullptr);
  ended_ = true;
  recorded_ = end_of_time;
  event_.reset();
  try {
    event_ = backend::record(*stream);
  } catch (...) {
    note_passed(end_of_time);
    throw;
  }
}

bool Timeline::is_over() {
  if (!ended_) return false;
  const std::scoped_lock lock{mutex_};
  poll();
  return known_past(end_of_time);
}

bool Timeline::is_past(Period period) {
  if (known_past(period)) return true;
  const std::scoped_lock lock{mutex_};
  poll();
  if (known_past(period)) return true;
  // A pending event is kept: replacing it on each poll would chase a busy stream for ever.
  if (!event_) record_event();
  return false;
}

void Timeline::wait_until_past(Period period) {
  if (const auto event = event_after(period)) backend::wait(*event);
  note_passed(period);
}

void Timeline::hold_back(backend::Stream& other, Period period) {
  if (const auto event = event_after(period)) backend::wait_on_device(other, *event);
}

backend::Handle<backend::NativeEvent> Timeline::event_after(Period period) {
  check_not_forked();
  const std::scoped_lock lock{mutex_};
  if (known_past(period)) return nullptr;
  if (!event_ || recorded_ < period) record_event();
  return event_;
}

void Timeline::poll() {
  if (!event_ || !backend::is_done(*event_)) return;
  note_passed(recorded_);
  event_.reset();
}

void Timeline::record_event() {
  const Period ending = current_++;
  event_ = backend::record(*stream_);
  recorded_ = ending;
}

void Timeline::note_passed(Period period) noexcept {
  Period known = passed_;
  while (known < period && !passed_.compare_exchange_weak(known, period)) {
  }
}

}  // namespace bifold::detail
