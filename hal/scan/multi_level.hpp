#pragma once

// The multi-level scan, in which no group waits for another. This is reduce-then-scan: reduce the
// tiles, scan their totals in the same way, and then scan each tile from its prefix. The program
// has at least these two kernels:
//
//   total_tiles(plain, totals, length, shift, operands)
//   scan_tiles(plain, out, total, prefixes, length, shift, seed, empty, flags, operands)
//
// Each works on one level of `length >> shift` elements, which are `plain`, or the formula's if
// `plain` is null. `total` may be null, and so is `out` in a reduction. With HAS_PREFIXES among the
// flags, `prefixes` holds the exclusive prefix of each tile. Without it the level is the top one,
// and starts from `seed`.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"

namespace bifold::detail {

/// The levels of one call. Level 0 is the input, and level l holds the totals of the whole tiles of
/// level l - 1. Once scanned, it holds the prefix before each of those tiles, and then the one
/// after them.
class ScanLevels {
 public:
  /// Gives the range that a kernel needs for that many tiles.
  using RangeForTiles = std::function<Range(std::size_t tiles)>;

  /// In `totals`, each level starts at a multiple of this many elements.
  static constexpr std::size_t alignment = 16;

  /// `program` is fused with the call's ScanInput. Its tiles hold `tile` elements, a power of two,
  /// and its top level up to `top_capacity`. The first three must outlive this object.
  ScanLevels(Queue& queue, const ScanCall& call, const InternalProgram& program, std::size_t tile,
             std::size_t top_capacity, RangeForTiles range_for);

  [[nodiscard]] std::uint32_t top() const noexcept { return top_; }

  /// The levels above the input, from the top one down.
  [[nodiscard]] const Region& totals() const noexcept { return totals_.region(); }

  void upsweep() const;
  void downsweep() const;

 private:
  [[nodiscard]] std::uint32_t shift(std::uint32_t level) const noexcept;
  [[nodiscard]] std::size_t capacity(std::uint32_t level) const noexcept;
  [[nodiscard]] std::uint32_t first_level_within(std::size_t most) const noexcept;
  [[nodiscard]] std::size_t room_above(std::uint32_t level) const noexcept;
  [[nodiscard]] Region elements(std::uint32_t level) const noexcept;

  Queue* queue_;
  const ScanCall* call_;
  const InternalProgram* program_;
  ScanInput input_;
  std::size_t tile_;
  RangeForTiles range_for_;
  std::uint32_t top_;
  Scratch totals_;
};

}  // namespace bifold::detail
