#pragma once

// What the host must know of tiles.kernel.

#include <cstddef>
#include <string>

#include "hal/launch/builtin.hpp"

namespace bifold::detail {

/// All but `resident` are powers of two.
struct TileShape {
  std::size_t slabs;
  std::size_t rows;
  std::size_t run;
  std::size_t resident;  ///< Groups launched for each multiprocessor.

  /// The shape that gives a thread about `registers` words of elements of that size.
  static TileShape fitted(std::size_t element_size, std::size_t slabs, std::size_t registers,
                          std::size_t resident) noexcept;
  static TileShape of(const RecipeKey& key) noexcept { return {key[0], key[1], key[2], key[3]}; }

  [[nodiscard]] RecipeKey key() const noexcept { return {slabs, rows, run, resident}; }
  [[nodiscard]] std::size_t elements() const noexcept;

  /// For groups of `threads`, of which the last warps have the slabs.
  [[nodiscard]] ProgramSpec recipe(const Source& source, std::string kernel,
                                   std::size_t threads) const;
};

}  // namespace bifold::detail
