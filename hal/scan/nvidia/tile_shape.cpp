#include "hal/scan/nvidia/tile_shape.hpp"

#include <algorithm>
#include <bit>

#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

ScanTileShape ScanTileShape::fitted(std::size_t element_size,
                                    const scan_tuning::TileBudget& budget) noexcept {
  constexpr std::size_t access_bytes = 16;

  // A thread takes the fewest elements of a row that fill whole accesses.
  const std::size_t items =
      std::min(access_bytes / lowest_bit(element_size | access_bytes),
               std::bit_floor(scan_tuning::max_thread_item_bytes / element_size));
  const std::size_t fitting_rows = budget.registers / (element_size > access_bytes ? 2 : 1) /
                                   (items * divide_up(element_size, 4));
  return {.warp_tiles = budget.warp_tiles,
          .rows = std::bit_floor(std::clamp<std::size_t>(fitting_rows, 1, scan_tuning::max_rows)),
          .thread_items = items,
          .resident = element_size > sizeof(double)
                          ? std::min(budget.resident, scan_tuning::resident_for_structs)
                          : budget.resident};
}

std::size_t ScanTileShape::elements() const noexcept {
  return warp_tiles * rows * warp_size * thread_items;
}

ProgramSpec ScanTileShape::spec_for(std::string_view path, std::size_t threads) const {
  ProgramSpec spec = spec_with_launch_bounds(path, threads, resident);
  spec.define(
      {{"WARP_TILES", cat(warp_tiles)}, {"ROWS", cat(rows)}, {"THREAD_ITEMS", cat(thread_items)}});
  return spec;
}

}  // namespace bifold::detail
