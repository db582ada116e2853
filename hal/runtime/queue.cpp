#include <bifold/error.hpp>
#include <bifold/queue.hpp>

#include "hal/runtime/capture.hpp"
#include "hal/runtime/device_state.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/runtime/watch/profile.hpp"
#include "hal/runtime/watch/trace.hpp"
#include "hal/support/unthrown.hpp"

namespace bifold {

using detail::Access;

detail::QueueState::QueueState(const Device& device, const QueueOptions& options)
    : device_{device}, timing_{options.timing} {
  const backend::Handle<backend::Context>& context = Access::state(device).context();
  timeline_ = std::make_shared<Timeline>(
      backend::make_stream(context, timing_ || start_watching().profile));
  faults_.reserve(*this);
  watch();
}

detail::QueueState::QueueState(const Device& device, backend::Handle<backend::Stream> adopted,
                               bool timing)
    : device_{device},
      timing_{timing},
      adopted_{true},
      timeline_{std::make_shared<Timeline>(std::move(adopted))} {
  faults_.reserve(*this);
  faults_.inherit(Access::state(device).orphaned_faults().on_stream(timeline_->identity()));
  watch();
}

detail::QueueState::~QueueState() {
  if (is_forked_child()) return;
  try {
    pass_on_faults();
  } catch (const backend::FailedCommand& failure) {
    report_unthrown(failure);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, or shutting down
  }
  try {
    adopted_ ? timeline_->let_go() : timeline_->close();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, or shutting down
  }
}

void detail::QueueState::watch() {
  Watchers watchers = start_watching();
  poisons_ = watchers.trace || check_mode() != CheckMode::off;
  if (watchers.trace) trace_ = std::make_shared<QueueTrace>(std::move(watchers.trace));
  if (watchers.profile) {
    profile_ = std::make_unique<QueueProfile>(std::move(watchers.profile), device_,
                                              backend::has_timing(timeline_->stream()));
  }
}

void detail::QueueState::submit_profiled(std::string_view kernel,
                                         const std::function<void(backend::Stream&)>& enqueue) {
  backend::Stream& stream = timeline_->stream();
  if (!OnBehalfOf::is_timed(*this)) return enqueue(stream);
  profile_->time_command(stream, kernel, [&] { enqueue(stream); });
}

void detail::QueueState::pass_on_faults() {
  OrphanedFaults& orphans = Access::state(device_).orphaned_faults();
  orphans.poll();
  if (!adopted_) {
    faults_.finish_and_report(*this);
  } else if (auto last = faults_.snapshot(*this)) {
    orphans.add(timeline_->identity(), std::move(last));
  }
}

detail::Workspace& detail::QueueState::workspace() noexcept {
  return capture_ != nullptr ? capture_->workspace() : workspace_;
}

void detail::QueueState::refuse_if_captured(std::string_view call, std::string_view what) const {
  if (capture_ == nullptr) return;
  Checks{call}.refuse(what, " cannot be part of a graph; move it out of the captured function");
}

void detail::QueueState::finish() {
  refuse_if_captured("finish", "a wait");
  faults_.finish_and_throw(*this);
  Access::state(device_).orphaned_faults().poll();
  if (profile_) profile_->collect();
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
  detail::QueueState& state = Access::state(*this);
  state.refuse_if_captured("record", "an event");
  // The event goes first, so that the time up to it does not include copying the fault record.
  detail::EventState event{state.device(), backend::record(state.timeline()->stream()),
                           state.timing(), state.faults().snapshots(state)};
  return Access::event(std::make_shared<const detail::EventState>(std::move(event)));
}

void Queue::wait_for(const Event& event) {
  detail::QueueState& state = Access::state(*this);
  state.refuse_if_captured("wait_for", "an event");
  const detail::EventState* awaited = Access::state(event);
  if (awaited == nullptr) return;
  if (awaited->device == state.device()) {
    backend::wait_on_device(state.timeline()->stream(), *awaited->native);
  } else {
    backend::wait(*awaited->native);
    backend::throw_if_failed(*awaited->native);
  }
  state.faults().inherit(awaited->faults);
}

// NOLINTEND(readability-make-member-function-const)

bool Event::done() const {
  if (!state_) return true;
  detail::check_not_forked();
  // The snapshots follow the event at once, so this wait is short.
  const bool is_done = backend::is_done(*state_->native);
  if (is_done) wait();
  return is_done;
}

void Event::wait() const {
  if (!state_) return;
  detail::check_not_forked();
  backend::wait(*state_->native);
  backend::throw_if_failed(*state_->native);
  for (const auto& snapshot : state_->faults) snapshot->throw_fault();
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
  return backend::elapsed(*first->native, *second->native);
}

}  // namespace bifold
