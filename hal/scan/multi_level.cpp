#include "hal/scan/multi_level.hpp"

#include <bit>
#include <utility>

#include "hal/support/bits.hpp"

namespace bifold::detail {

ScanLevels::ScanLevels(Queue& queue, const ScanCall& call, const InternalProgram& program,
                       std::size_t tile, std::size_t top_capacity, RangeForTiles range_for)
    : queue_{&queue},
      call_{&call},
      program_{&program},
      input_{call},
      tile_{tile},
      range_for_{std::move(range_for)},
      top_{first_level_within(top_capacity)},
      totals_{queue, room_above(0), call.fold.type.size} {}

std::uint32_t ScanLevels::shift(std::uint32_t level) const noexcept {
  return level * static_cast<std::uint32_t>(std::countr_zero(tile_));
}

std::size_t ScanLevels::capacity(std::uint32_t level) const noexcept {
  return call_->length.capacity >> shift(level);
}

std::uint32_t ScanLevels::first_level_within(std::size_t most) const noexcept {
  std::uint32_t level = 0;
  while (capacity(level) > most) ++level;
  return level;
}

std::size_t ScanLevels::room_above(std::uint32_t level) const noexcept {
  std::size_t room = 0;
  while (level++ != top_) room += round_up(capacity(level) + 1, alignment);
  return room;
}

Region ScanLevels::elements(std::uint32_t level) const noexcept {
  return level == 0 ? input_.plain : slice(totals(), room_above(level), capacity(level) + 1);
}

void ScanLevels::upsweep() const {
  for (std::uint32_t level = 0; level != top_; ++level) {
    run_fused(*queue_, program_->kernel("total_tiles"), range_for_(capacity(level + 1)),
              input_.fusion, elements(level), elements(level + 1), call_->length, shift(level));
  }
}

void ScanLevels::downsweep() const {
  const ScanCall& call = *call_;
  const bool writes = call.output.count != 0;
  for (std::uint32_t level = top_ + 1; level-- != 0;) {
    const bool bottom = level == 0;
    const bool top = level == top_;
    const Region output = bottom || !writes ? call.output : elements(level);
    const Region total = bottom ? call.total : elements(level);
    // The top level reads no prefixes, but gets a valid span all the same: Mesa's Rusticl 26.2
    // crashes on a conditional load through a null pointer.
    const Region& unread = output.count != 0 ? output : total;
    const Region prefixes = top ? unread : elements(level + 1);
    const std::uint32_t flags =
        scan_flags(bottom && call.inclusive, call.fold) | (top ? 0U : ScanFlags::has_prefixes);
    run_fused(*queue_, program_->kernel("scan_tiles"),
              range_for_(writes && !top ? capacity(level + 1) + 1 : 1), input_.fusion,
              elements(level), output, total, prefixes, call.length, shift(level), call.fold.seed,
              bottom ? call.fold.empty : call.fold.seed, flags);
  }
}

}  // namespace bifold::detail
