#pragma once

// The tuning of the segmented sort, for an H100. Long segments use the tuning of the plain sort.

#include <cstddef>

#include "algorithms/sort/tuning.hpp"

namespace bifold::detail::segmented_sort_tuning {

/// A short segment fits in the registers of one warp of this shape.
inline constexpr SortShape warp_sort{.threads = 256, .items = 8, .resident = 6};

/// A warp takes as many segments at once as hold about this many keys.
inline constexpr std::size_t keys_per_batch = 1024;

/// A medium segment fits in one tile of this shape.
inline constexpr SortShape small_group{.threads = 256, .items = 8, .resident = 5};

}  // namespace bifold::detail::segmented_sort_tuning
