#pragma once

// The BVH's constants. They were tuned on an H100, and only `frame_samples` changes a tree.

#include <cstddef>

namespace bifold::detail::bvh_tuning {

// The build.
inline constexpr std::size_t frame_samples = 64;   ///< Primitives that place the Morton grid.
inline constexpr std::size_t tile_leaves = 256;    ///< An index within a tile must fit a byte.
inline constexpr std::size_t smallest_block = 4;   ///< In leaves, of those kept in global memory.
inline constexpr std::size_t block_fan_out = 16;   ///< How much longer each pass makes the blocks.
inline constexpr std::size_t spanning_items = 16;  ///< Work-items for the nodes that a tile leaves.

// The queries.
inline constexpr std::size_t sort_queries_from = 16384;
inline constexpr int unsorted_key_bits = 16;  ///< The lowest bits of a query's key.
inline constexpr std::size_t traversal_group_size = 64;

}  // namespace bifold::detail::bvh_tuning
