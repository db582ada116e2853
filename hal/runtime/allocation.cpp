#include "hal/runtime/allocation.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <utility>

#include "hal/runtime/capture.hpp"
#include "hal/runtime/checks.hpp"
#include "hal/runtime/device_state.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

Allocation::Allocation(std::shared_ptr<DeviceState> device, Pool& pool,
                       const std::shared_ptr<Timeline>& timeline, std::size_t bytes)
    : device_{std::move(device)},
      pool_{&pool},
      block_{pool.take(device_->context(), *timeline, bytes)} {
  // All that are left are on this stream, and so come before whatever it gets next.
  if (block_.uses.size() > 1) block_.uses = {{timeline, timeline->now()}};
  if (!block_.uses.empty()) last_owner_ = block_.uses.front();
}

Allocation::Allocation(std::shared_ptr<DeviceState> device,
                       backend::Handle<backend::Memory> adopted)
    : device_{std::move(device)}, block_{std::move(adopted), 0, {}} {}

Allocation::~Allocation() {
  if (pool_ == nullptr) return;
  for (Use& use : block_.uses) {
    if (use.timeline.get() == regular_) use.period = std::max(use.period, regular_period_.load());
    if (exposed_) use.period = use.timeline->now();
  }
  pool_->give_back(std::move(block_));
}

void Allocation::begin_irregular_use(const std::shared_ptr<Timeline>& timeline) {
  const std::scoped_lock lock{mutex_};
  if (std::ranges::find(block_.uses, timeline, &Use::timeline) == block_.uses.end()) {
    if (last_owner_.timeline && !last_owner_.timeline->shares_stream_with(*timeline)) {
      last_owner_.timeline->hold_back(timeline->stream(), last_owner_.period);
    }
    // A long-lived buffer must not collect every short-lived queue that ever touched it.
    std::erase_if(block_.uses, [&](const Use& use) {
      const bool gone = use.timeline->is_succeeded_by(*timeline) || use.timeline->is_over();
      if (gone && use.timeline.get() == regular_) regular_ = nullptr;
      return gone;
    });
    block_.uses.push_back({timeline, 0});
  }
  if (regular_ == nullptr) {
    regular_period_ = 0;
    regular_ = timeline.get();
  }
}

void Allocation::end_irregular_use(const Timeline& timeline) noexcept {
  const std::scoped_lock lock{mutex_};
  for (Use& use : block_.uses) {
    if (use.timeline.get() == &timeline) use.period = timeline.now();
  }
}

bool Allocation::is_used_only_by(const Timeline& timeline) {
  const std::scoped_lock lock{mutex_};
  return std::ranges::all_of(
      block_.uses, [&](const Use& use) { return use.timeline->shares_stream_with(timeline); });
}

void Allocation::expose_to(const std::shared_ptr<Timeline>& timeline) {
  begin_use(timeline);
  const std::scoped_lock lock{mutex_};
  exposed_ = true;
}

void Allocation::poison(QueueState& queue, std::size_t bytes) {
  constexpr std::size_t piece = (backend::set_bytes_reach + 1) / 2;
  const OnBehalfOf untimed{Caller::library};
  queue.submit({Region{this, 0, bytes}}, [&](backend::Stream& stream) {
    backend::set_bytes(stream, {&memory(), 0}, std::byte{0xff}, std::min(bytes, piece));
    for (std::size_t done = piece; done < bytes; done += piece)
      backend::copy(stream, {&memory(), 0}, {&memory(), done}, std::min(bytes - done, piece));
  });
  last_owner_ = {queue.timeline(), queue.timeline()->now()};
}

void Allocation::follow_guarded_launch(const Timeline& timeline) const {
  if (guarded_launch_) backend::wait_on_device(timeline.stream(), *guarded_launch_);
}

void Allocation::note_guarded_launch(const Timeline& timeline) {
  guarded_launch_ = backend::record(timeline.stream());
}

std::shared_ptr<Allocation> allocate(Queue& queue, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  Capture* capture = Access::state(queue).capture();
  return capture != nullptr ? capture->allocate(bytes) : allocate_uncaptured(queue, bytes);
}

std::shared_ptr<Allocation> allocate_uncaptured(Queue& queue, std::size_t bytes) {
  QueueState& state = Access::state(queue);
  const std::shared_ptr<DeviceState>& device = Access::shared_state(state.device());
  auto allocation = std::make_shared<Allocation>(device, device->pool(), state.timeline(), bytes);
  if (state.poisons()) [[unlikely]]
    allocation->poison(state, bytes);
  return allocation;
}

std::shared_ptr<Allocation> allocate_uncounted(const QueueState& queue, std::size_t bytes) {
  const std::shared_ptr<DeviceState>& device = Access::shared_state(queue.device());
  const auto take = [&] {
    return std::make_shared<Allocation>(device, device->uncounted_pool(), queue.timeline(), bytes);
  };
  try {
    return take();
  } catch (const OutOfMemory&) {
    device->pool().release_cached();
  }
  try {
    return take();
  } catch (const OutOfMemory&) {
    // The uncounted pool's own message would say that Bifold uses next to nothing.
    throw OutOfMemory{cat("cannot allocate ", bytes, " bytes on ", device->info().name,
                          ", which is full; free some buffers")};
  }
}

std::shared_ptr<Allocation> allocate(std::string_view call, Queue& queue, std::size_t count,
                                     std::size_t element_size) {
  const Checks check{call, queue};
  const std::size_t bytes = check.bytes_in(count, element_size);
  return check.naming_the_call([&] { return allocate(queue, bytes); });
}

void check_device(std::string_view call, const Queue& queue, const Region& region) {
  Checks{call, queue}.on_device({"the buffer", region});
}

void check_part(std::string_view call, std::size_t size, std::size_t offset, std::size_t count) {
  if (offset > size || count > size - offset) {
    throw InvalidArgument{cat(call, ": asked for ", counted(count, "element"), " at offset ",
                              offset, ", but there are only ", size)};
  }
}

}  // namespace bifold::detail
