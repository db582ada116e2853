#pragma once

// The host's side of warp_tiles.kernel.

#include <cstddef>
#include <string_view>

#include "hal/compiler/program_spec.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {

/// All but `resident` are powers of two.
struct ScanTileShape {
  std::size_t warp_tiles = 0;
  std::size_t rows = 0;
  std::size_t thread_items = 0;
  std::size_t resident = 0;  ///< Groups for each multiprocessor.

  /// The shape that keeps elements of that size within the budget.
  static ScanTileShape fitted(std::size_t element_size,
                              const scan_tuning::TileBudget& budget) noexcept;
  bool operator==(const ScanTileShape&) const = default;

  [[nodiscard]] std::size_t elements() const noexcept;

  /// The program at `path`, for groups of `threads`, whose last warps have the warp tiles.
  [[nodiscard]] ProgramSpec spec_for(std::string_view path, std::size_t threads) const;
};

}  // namespace bifold::detail
