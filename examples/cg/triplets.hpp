#pragma once

#include "types.hpp"

#include <limits>

/// Rows and entries are indexed by 32 bits.
inline constexpr u64 max_entries = std::numeric_limits<u32>::max();

/// The largest grid whose 7 entries a point stay within `max_entries`.
inline constexpr u32 max_grid = 849;

/// Rows of a square matrix, as entries in any order. Entries with the same key add up.
struct Triplets {
  u32 size = 0;
  Rows rows;
  bf::Buffer<u64> keys;  ///< row * size + column, both counted from 0.
  bf::Buffer<f64> values;
};

/// Those rows of the 7-point Laplacian on a cube of `grid` points a side, with zero on the
/// boundary.
Triplets poisson(bf::Queue& queue, const bf::Program& program, u32 grid, Rows rows);
