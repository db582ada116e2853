#include "hal/allocation.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include "hal/device_state.hpp"
#include "hal/queue_state.hpp"
#include "hal/text.hpp"

namespace bifold::detail {

Allocation::Allocation(std::shared_ptr<DeviceState> device, const Timeline& timeline,
                       std::size_t bytes)
    : device_{std::move(device)},
      block_{device_->pool().take(device_->context(), timeline, bytes)} {
  if (!block_.uses.empty()) last_owner_ = block_.uses.front();
}

Allocation::~Allocation() {
  if (exposed_) {
    for (Use& use : block_.uses) use.period = use.timeline->now();
  }
  device_->pool().give_back(std::move(block_));
}

void Allocation::begin_use(const std::shared_ptr<Timeline>& timeline) {
  const std::scoped_lock lock{mutex_};
  if (std::ranges::find(block_.uses, timeline, &Use::timeline) != block_.uses.end()) return;
  if (last_owner_.timeline) last_owner_.timeline->hold_back(timeline->stream(), last_owner_.period);
  // A long-lived buffer must not collect every short-lived queue that ever touched it.
  std::erase_if(block_.uses, [](const Use& use) { return use.timeline->is_closed(); });
  block_.uses.push_back({timeline, 0});
}

void Allocation::end_use(const Timeline& timeline) noexcept {
  const std::scoped_lock lock{mutex_};
  for (Use& use : block_.uses) {
    if (use.timeline.get() == &timeline) use.period = timeline.now();
  }
}

void Allocation::expose_to(const std::shared_ptr<Timeline>& timeline) {
  begin_use(timeline);
  const std::scoped_lock lock{mutex_};
  exposed_ = true;
}

std::shared_ptr<Allocation> allocate(Queue& queue, std::size_t count, std::size_t element_size) {
  const QueueState& state = Access::state(queue);
  if (count == 0) return nullptr;
  if (count > std::numeric_limits<std::size_t>::max() / element_size) {
    throw InvalidArgument{cat("Buffer: ", count, " elements of ", element_size,
                              " bytes overflow a 64-bit size; was the count negative?")};
  }
  return std::make_shared<Allocation>(Access::shared_state(state.device()), *state.timeline(),
                                      count * element_size);
}

void check_subspan(std::size_t size, std::size_t offset, std::size_t count) {
  if (offset > size || count > size - offset) {
    throw InvalidArgument{cat("subspan: asked for ", counted(count, "element"), " at offset ",
                              offset, ", but the span holds ", size)};
  }
}

}  // namespace bifold::detail
