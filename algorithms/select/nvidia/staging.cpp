#include "algorithms/select/nvidia/staging.hpp"

#include <algorithm>
#include <cstdint>

#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

StagedTileShape StagedTileShape::fitted(const SelectCall& call,
                                        const select_tuning::TileBudget& budget) {
  StagedTileShape shape{
      .output = SelectOutput::of(call), .threads = budget.threads, .resident = budget.resident};
  const bool stages_positions =
      shape.output.index_bytes != 0 || (shape.output.value_words != 0 && !shape.stages_values());
  const std::size_t bytes = (stages_positions ? sizeof(std::uint16_t) : 0) +
                            (shape.stages_values() ? shape.output.word_bytes : 0);
  const std::size_t row_bytes = (budget.threads - warp_size) * std::max<std::size_t>(bytes, 1);
  const bool is_short = call.length.capacity <= select_tuning::short_input_up_to;
  shape.rows = std::min(is_short ? select_tuning::short_input_rows : budget.max_rows,
                        select_tuning::staging_bytes / row_bytes);
  return shape;
}

bool StagedTileShape::stages_values() const noexcept {
  return output.value_words == 1 && output.word_bytes <= sizeof(std::uint64_t);
}

// Warp 0 does the look-back, and has no elements.
std::size_t StagedTileShape::tiles(std::size_t n) const noexcept {
  return (n / ((threads - warp_size) * rows)) + 1;
}

Range StagedTileShape::range(const Queue& queue, std::size_t n) const {
  return whole_groups(resident_groups(queue, tiles(n), resident), threads);
}

ProgramSpec StagedTileShape::spec_for(std::string_view path) const {
  ProgramSpec spec = spec_with_launch_bounds(path, threads, resident);
  output.define_in(spec);
  spec.define({{"WARP_TILE_ROWS", cat(rows)}, {"STAGES_VALUES", stages_values() ? "1" : "0"}});
  return spec;
}

}  // namespace bifold::detail
