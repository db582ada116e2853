#pragma once

#include <bifold/device.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "hal/contract/driver.hpp"
#include "hal/runtime/timeline.hpp"

namespace bifold::detail {

/// One allocation from the driver, and the queues that may still be using it.
struct Block {
  backend::Handle<backend::Memory> memory;
  std::size_t bytes = 0;
  std::vector<Use> uses;
  std::uint64_t freed_at = 0;  ///< Counts the pool's frees.
};

/// A device's cache of freed blocks. It holds at most a few times the most that was in use.
class Pool {
 public:
  explicit Pool(const DeviceInfo& device) : device_{&device} {}

  /// A block that work on `timeline` may use at once. Any use that it lists is on the same stream.
  /// Throws OutOfMemory.
  Block take(const backend::Handle<backend::Context>& context, const Timeline& timeline,
             std::size_t bytes);
  void give_back(Block block) noexcept;

  [[nodiscard]] MemoryUsage usage() const;
  void reset_peak();
  void release_cached();
  void set_limit(std::optional<std::size_t> bytes);

 private:
  std::optional<Block> take_cached(const Timeline& timeline, std::size_t bytes,
                                   std::size_t largest);
  std::optional<Block> take_rounded_up(const backend::Handle<backend::Context>& context,
                                       const Timeline& timeline, std::size_t bytes);
  Block take_new(const backend::Handle<backend::Context>& context, std::size_t bytes);
  void trim();
  void release_all();
  [[nodiscard]] std::size_t held() const noexcept;

  const DeviceInfo* device_;
  mutable std::mutex mutex_;
  std::multimap<std::size_t, Block> cached_;
  MemoryUsage usage_;
  std::optional<std::size_t> limit_;
  std::uint64_t frees_ = 0;

  std::size_t most_used_ = 0;  // since the cache was last released
  std::set<std::size_t> trimmed_sizes_;
};

}  // namespace bifold::detail
