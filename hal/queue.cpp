#include <bifold/error.hpp>
#include <bifold/queue.hpp>

#include "hal/device_state.hpp"
#include "hal/queue_state.hpp"

namespace bifold {

using detail::Access;

detail::QueueState::QueueState(const Device& device, const QueueOptions& options)
    : device_{device},
      timing_{options.timing},
      timeline_{std::make_shared<Timeline>(
          backend::make_stream(Access::state(device).context(), options.timing))} {}

detail::QueueState::QueueState(const Device& device, backend::Handle<backend::Stream> adopted,
                               bool timing)
    : device_{device},
      timing_{timing},
      adopted_{true},
      timeline_{std::make_shared<Timeline>(std::move(adopted))} {}

detail::QueueState::~QueueState() {
  try {
    adopted_ ? timeline_->let_go() : timeline_->close();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, or shutting down
  }
}

Queue::Queue(const Device& device, const QueueOptions& options)
    : state_{std::make_shared<detail::QueueState>(device, options)} {}
Queue::Queue(Queue&& other) noexcept = default;
Queue& Queue::operator=(Queue&& other) noexcept = default;
Queue::~Queue() = default;

const Device& Queue::device() const { return Access::state(*this).device(); }

// NOLINTBEGIN(readability-make-member-function-const): these change the queue behind the pointer

void Queue::finish() { Access::state(*this).finish(); }

Event Queue::record() {
  const detail::QueueState& state = Access::state(*this);
  return Access::event(std::make_shared<const detail::EventState>(detail::EventState{
      state.device(), backend::record(state.timeline()->stream()), state.timing()}));
}

void Queue::wait_for(const Event& event) {
  const detail::QueueState& state = Access::state(*this);
  const detail::EventState* awaited = Access::state(event);
  if (awaited != nullptr && awaited->device == state.device()) {
    backend::wait_on_device(state.timeline()->stream(), *awaited->marker);
  } else {
    event.wait();
  }
}

// NOLINTEND(readability-make-member-function-const)

bool Event::done() const { return !state_ || backend::is_done(*state_->marker); }

void Event::wait() const {
  if (state_) backend::wait(*state_->marker);
}

std::chrono::duration<double> elapsed(const Event& start, const Event& stop) {
  const detail::EventState* first = Access::state(start);
  const detail::EventState* second = Access::state(stop);
  if (first == nullptr || second == nullptr || !first->timing || !second->timing) {
    throw InvalidArgument{
        "elapsed: an event has no time; record both on a Queue made with {.timing = true}"};
  }
  if (first->device != second->device) {
    throw InvalidArgument{"elapsed: the events belong to two devices, which share no clock"};
  }
  start.wait();
  stop.wait();
  return backend::elapsed(*first->marker, *second->marker);
}

}  // namespace bifold
