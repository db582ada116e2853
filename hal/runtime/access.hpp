#pragma once

#include <bifold/device.hpp>
#include <bifold/error.hpp>
#include <bifold/queue.hpp>

#include <memory>
#include <utility>

#include "hal/support/fork.hpp"

namespace bifold::detail {

/// The library's way into its public handles.
struct Access {
  static Device device(std::shared_ptr<DeviceState> state) { return Device{std::move(state)}; }
  static Event event(std::shared_ptr<const EventState> state) { return Event{std::move(state)}; }
  static Queue queue(std::shared_ptr<QueueState> state) { return Queue{std::move(state)}; }

  static const std::shared_ptr<QueueState>& shared_state(const Queue& queue) noexcept {
    return queue.state_;
  }
  static const std::shared_ptr<DeviceState>& shared_state(const Device& device) noexcept {
    return device.state_;
  }
  static DeviceState& state(const Device& device) noexcept { return *device.state_; }
  static const EventState* state(const Event& event) noexcept { return event.state_.get(); }
  static QueueState& state(const Queue& queue) {
    if (!queue.state_) throw InvalidArgument{"this Queue was moved from; use the one it moved to"};
    check_not_forked();
    return *queue.state_;
  }
};

}  // namespace bifold::detail
