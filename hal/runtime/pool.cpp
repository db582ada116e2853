#include "hal/runtime/pool.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "hal/runtime/watch/switches.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t smallest_block = 256;

// With more, the algorithms would pass their bounds on scratch.
constexpr std::size_t small_slack = std::size_t{256} << 10U;

// 64 sizes to each doubling: a slowly growing request finds its last block, and under 2% is lost.
std::size_t block_size(std::size_t bytes) {
  return round_up(bytes, std::max(smallest_block, std::bit_floor(bytes) / 64));
}

// The cache may grow to three times the most that was in use, and is then trimmed to twice that.
constexpr std::size_t trim_above = 3;
constexpr std::size_t trim_to = 2;
constexpr std::size_t always_cached = std::size_t{4} << 20U;

bool is_free_for(const Block& block, const Timeline& timeline) {
  return std::ranges::all_of(block.uses, [&](const Use& use) {
    return use.timeline->shares_stream_with(timeline) || use.timeline->is_past(use.period);
  });
}

}  // namespace

Block Pool::take(const backend::Handle<backend::Context>& context, const Timeline& timeline,
                 std::size_t bytes) {
  if (bytes > device_->max_allocation_bytes) {
    throw OutOfMemory{cat("cannot allocate ", bytes, " bytes: one allocation on ", device_->name,
                          " may take at most ", device_->max_allocation_bytes,
                          "; split the data into several buffers")};
  }
  // A memory checker sees a stray access only if it leaves the driver's allocation.
  const bool exact = check_mode() != CheckMode::off;
  const std::size_t size =
      exact ? bytes : std::min(block_size(bytes), device_->max_allocation_bytes);
  const std::size_t slack = exact ? 0 : std::max(size / 32, std::min(size / 4, small_slack));

  const std::scoped_lock lock{mutex_};
  std::optional<Block> block = take_cached(timeline, size, size + slack);
  if (!block && !exact && trimmed_sizes_.contains(size))
    block = take_rounded_up(context, timeline, size);
  if (!block) block = take_new(context, size);
  usage_.used_bytes += block->bytes;
  usage_.peak_used_bytes = std::max(usage_.peak_used_bytes, usage_.used_bytes);
  most_used_ = std::max(most_used_, usage_.used_bytes);
  return std::move(*block);
}

std::optional<Block> Pool::take_cached(const Timeline& timeline, std::size_t bytes,
                                       std::size_t largest) {
  for (auto at = cached_.lower_bound(bytes); at != cached_.end() && at->first <= largest; ++at) {
    if (!is_free_for(at->second, timeline)) continue;
    Block block = std::move(at->second);
    cached_.erase(at);
    usage_.cached_bytes -= block.bytes;
    std::erase_if(block.uses,
                  [&](const Use& use) { return !use.timeline->shares_stream_with(timeline); });
    return block;
  }
  return std::nullopt;
}

// A loop over more sizes than the cache may keep would allocate for ever. So a size that was
// trimmed and comes back shares a block with all others up to the next power of two.
std::optional<Block> Pool::take_rounded_up(const backend::Handle<backend::Context>& context,
                                           const Timeline& timeline, std::size_t bytes) {
  const std::size_t rounded = std::bit_ceil(bytes);
  const bool has_room_to_waste = !limit_ && rounded <= device_->max_allocation_bytes &&
                                 usage_.used_bytes + rounded <= device_->memory_bytes / 4;
  if (!has_room_to_waste) return std::nullopt;
  if (std::optional<Block> cached = take_cached(timeline, bytes, rounded)) return cached;
  trim();
  backend::Handle<backend::Memory> memory = backend::allocate(context, rounded);
  if (!memory) return std::nullopt;
  ++usage_.driver_allocations;
  return Block{std::move(memory), rounded, {}};
}

Block Pool::take_new(const backend::Handle<backend::Context>& context, std::size_t bytes) {
  trim();
  const std::size_t room = std::min(limit_.value_or(device_->memory_bytes), device_->memory_bytes);
  const auto attempt = [&] {
    return held() + bytes <= room ? backend::allocate(context, bytes) : nullptr;
  };
  backend::Handle<backend::Memory> memory = attempt();
  if (!memory && !cached_.empty()) {
    release_all();
    memory = attempt();
  }
  if (!memory) {
    throw OutOfMemory{cat("cannot allocate ", bytes, " bytes on ", device_->name,
                          ": Bifold is using ", usage_.used_bytes, " of ",
                          limit_ ? "its limit of " : "the device's ", room,
                          "; free some buffers or work in smaller parts")};
  }
  ++usage_.driver_allocations;
  return {std::move(memory), bytes, {}};
}

void Pool::give_back(Block block) noexcept {
  const std::size_t bytes = block.bytes;
  const std::scoped_lock lock{mutex_};
  usage_.used_bytes -= bytes;
  block.freed_at = ++frees_;
  if (limit_ && held() + bytes > *limit_) return;
  try {
    // The most recently used block of a size comes first: it is the likeliest to be in a cache.
    cached_.emplace_hint(cached_.lower_bound(bytes), bytes, std::move(block));
    usage_.cached_bytes += bytes;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the driver gets the block
  }
}

// Sizes that never recur must not fill the device: other libraries live there too, and a CPU device
// never says that it is full. Busy blocks go too, and the driver frees them when their work is
// done.
void Pool::trim() {
  const auto allowance = [this](std::size_t multiple) {
    return std::min((multiple * most_used_) + always_cached,
                    std::max(device_->memory_bytes / 4, most_used_));
  };
  if (usage_.cached_bytes <= allowance(trim_above)) return;

  std::vector<decltype(cached_)::iterator> by_age;
  for (auto at = cached_.begin(); at != cached_.end(); ++at) by_age.push_back(at);
  std::ranges::sort(by_age, {}, [](const auto& at) { return at->second.freed_at; });
  for (const auto& oldest : by_age) {
    if (usage_.cached_bytes <= allowance(trim_to)) break;
    trimmed_sizes_.insert(oldest->first);
    usage_.cached_bytes -= oldest->first;
    cached_.erase(oldest);
  }
}

void Pool::release_all() {
  // A driver may put off freeing a busy block, and then its memory would not be there to take.
  for (const auto& [bytes, block] : cached_) {
    for (const Use& use : block.uses) use.timeline->wait_until_past(use.period);
  }
  cached_.clear();
  usage_.cached_bytes = 0;
}

std::size_t Pool::held() const noexcept { return usage_.used_bytes + usage_.cached_bytes; }

MemoryUsage Pool::usage() const {
  const std::scoped_lock lock{mutex_};
  return usage_;
}

void Pool::reset_peak() {
  const std::scoped_lock lock{mutex_};
  usage_.peak_used_bytes = usage_.used_bytes;
  trimmed_sizes_.clear();  // so that the new peak shows what the calls need
}

void Pool::release_cached() {
  const std::scoped_lock lock{mutex_};
  release_all();
  most_used_ = usage_.used_bytes;
  trimmed_sizes_.clear();
}

void Pool::set_limit(std::optional<std::size_t> bytes) {
  const std::scoped_lock lock{mutex_};
  limit_ = bytes;
  if (limit_ && held() > *limit_) release_all();
}

}  // namespace bifold::detail
