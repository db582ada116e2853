#include "hal/timeline.hpp"

namespace bifold::detail {

void Timeline::finish() {
  const Period ending = current_++;
  backend::finish(*stream_);
  note_passed(ending);
}

void Timeline::close() {
  backend::finish(*stream_);
  note_passed(end_of_time);
}

bool Timeline::is_past(Period period) {
  if (known_past(period)) return true;
  const std::scoped_lock lock{mutex_};
  if (marker_ && backend::is_done(*marker_)) {
    note_passed(marked_);
    marker_.reset();
  }
  if (known_past(period)) return true;
  // A pending marker is kept: replacing it on each poll would chase a busy stream for ever.
  if (!marker_) place_marker();
  return false;
}

void Timeline::hold_back(backend::Stream& other, Period period) {
  if (known_past(period)) return;
  const std::scoped_lock lock{mutex_};
  if (!marker_ || marked_ < period) place_marker();
  backend::wait_on_device(other, *marker_);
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
