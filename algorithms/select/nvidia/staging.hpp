#pragma once

// The host's side of staging.kernel and tile_pipeline.kernel.

#include <cstddef>
#include <string_view>

#include "algorithms/select/output.hpp"
#include "algorithms/select/tuning.hpp"

namespace bifold::detail {

struct StagedTileShape {
  SelectOutput output;
  std::size_t threads = 0;
  std::size_t rows = 0;      ///< Of 32 elements, in each warp tile.
  std::size_t resident = 0;  ///< Groups for each multiprocessor.

  /// The largest tile within the budget that fits in local memory.
  static StagedTileShape fitted(const SelectCall& call, const select_tuning::TileBudget& budget);
  bool operator==(const StagedTileShape&) const = default;

  /// Whether the staging area holds the elements themselves.
  [[nodiscard]] bool stages_values() const noexcept;

  /// The tiles for n elements and the position after them, which a kernel also visits.
  [[nodiscard]] std::size_t tiles(std::size_t n) const noexcept;
  [[nodiscard]] Range range(const Queue& queue, std::size_t n) const;
  [[nodiscard]] ProgramSpec spec_for(std::string_view path) const;
};

}  // namespace bifold::detail
