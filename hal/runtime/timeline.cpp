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
  marked_ = end_of_time;
  marker_.reset();
  try {
    marker_ = backend::record(*stream);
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
  // A pending marker is kept: replacing it on each poll would chase a busy stream for ever.
  if (!marker_) place_marker();
  return false;
}

void Timeline::wait_until_past(Period period) {
  if (const auto marker = marker_after(period)) backend::wait(*marker);
  note_passed(period);
}

void Timeline::hold_back(backend::Stream& other, Period period) {
  if (const auto marker = marker_after(period)) backend::wait_on_device(other, *marker);
}

backend::Handle<backend::NativeEvent> Timeline::marker_after(Period period) {
  check_not_forked();
  const std::scoped_lock lock{mutex_};
  if (known_past(period)) return nullptr;
  if (!marker_ || marked_ < period) place_marker();
  return marker_;
}

void Timeline::poll() {
  if (!marker_ || !backend::is_done(*marker_)) return;
  note_passed(marked_);
  marker_.reset();
}

void Timeline::place_marker() {
  const Period ending = current_++;
  marker_ = backend::record(*stream_);
  marked_ = ending;
}

void Timeline::note_passed(Period period) noexcept {
  Period known = passed_;
  while (known < period && !passed_.compare_exchange_weak(known, period)) {
  }
}

}  // namespace bifold::detail
