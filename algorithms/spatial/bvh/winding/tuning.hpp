#pragma once

// The constants of batched winding numbers. None changes a result.
// Those that users' kernels need too are in boundary_layout.kernel and winding.kernel.

#include <cstddef>

namespace bifold::detail::winding_tuning {

/// The table of edges is at most three quarters full, and half that for a closed mesh.
inline constexpr std::size_t slots_per_triangle = 4;

// The edges of a tile of leaves are matched in local memory first.
inline constexpr std::size_t tile_leaves = 256;
inline constexpr std::size_t tile_slots = 2048;

/// How many clusters, triangles or edges one work-item may visit for a sign. A finer resolution
/// gets proportionally more.
inline constexpr std::size_t most_work = 32768;

/// A batch of up to this many queries would not fill a GPU with a work-item for each. So there a
/// work-item sums only a few edges.
inline constexpr std::size_t few_queries = 16384;
inline constexpr std::size_t few_edges = 512;

// For the queries that are left to groups.
inline constexpr std::size_t group_size = 256;
inline constexpr std::size_t groups_per_unit = 8;

}  // namespace bifold::detail::winding_tuning
