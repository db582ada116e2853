#pragma once

// The constants of the search for nearest points. They were tuned on an H100, and none changes a
// result. The size of a bucket is in nearest_search.kernel, for users' kernels need it too.

#include <cstddef>

namespace bifold::detail::nearest_tuning {

/// A search's list is as long as the least power of two that holds k, between these.
inline constexpr std::size_t shortest_list = 4;
inline constexpr std::size_t longest_list = 32;

inline constexpr int unsorted_leaf_bits = 2;       ///< The lowest bits of a query's key.
inline constexpr std::size_t lowest_fan_out = 16;  ///< See lowest_indices.kernel.

}  // namespace bifold::detail::nearest_tuning
