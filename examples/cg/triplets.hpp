#pragma once

#include "types.hpp"

#include <limits>

/// Rows and entries are indexed by 32 bits.
inline constexpr u64 max_entries = std::numeric_limits<u32>::max();

/// The largest grid whose 7 entries a point stay within `max_entries`.
inline constexpr u32 max_grid = 849;

/// A square matrix as entries in any order. Entries with the same key add up.
struct Triplets {
  u32 rows = 0;
  bf::Buffer<u64> keys;  ///< row * rows + column, both counted from 0.
  bf::Buffer<f64> values;
};

/// The 7-point Laplacian on a cube of `grid` points a side, with zero on the boundary.
Triplets poisson(bf::Queue& queue, u32 grid);
