#include "hal/scan/nvidia/tile_shape.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

TileShape TileShape::fitted(std::size_t element_size, std::size_t slabs, std::size_t registers,
                            std::size_t resident) noexcept {
  constexpr std::size_t access_bytes = 16;
  constexpr std::size_t longest_run_bytes = 64;
  constexpr std::size_t most_rows = 8;
  constexpr std::size_t resident_for_structs = 2;  // so that each thread has more registers

  // A run is the fewest elements that fill whole accesses.
  const std::size_t run = std::min(access_bytes / lowest_bit(element_size | access_bytes),
                                   std::bit_floor(longest_run_bytes / element_size));
  const std::size_t rows =
      registers / (element_size > access_bytes ? 2 : 1) / (run * divide_up(element_size, 4));
  return {slabs, std::bit_floor(std::clamp<std::size_t>(rows, 1, most_rows)), run,
          element_size > sizeof(double) ? std::min(resident, resident_for_structs) : resident};
}

std::size_t TileShape::elements() const noexcept { return slabs * rows * warp_size * run; }

ProgramSpec TileShape::recipe(const Source& source, std::string kernel, std::size_t threads) const {
  ProgramSpec made = tiled_recipe(source, std::move(kernel), threads, resident);
  made.define({{"SLABS", cat(slabs)}, {"ROWS", cat(rows)}, {"RUN", cat(run)}});
  return made;
}

}  // namespace bifold::detail
