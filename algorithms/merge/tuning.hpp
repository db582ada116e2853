#pragma once

// The tuning of the merge sort and of `merge`. No constant here affects the result of a strict weak
// order. Any other comparison gives a permutation that depends on the tiles, and so every device
// has the same tiles.

#include <cstddef>

namespace bifold::detail::merge_tuning {

struct Tuning {
  std::size_t ways;        ///< The runs that one pass merges: a power of two, up to 8.
  std::size_t slots;       ///< In a tile: a power of two. On a GPU each has its own work-item.
  std::size_t most_items;  ///< For each slot. Large keys have fewer, to fit local memory.
  std::size_t resident;    ///< Groups that a compute unit should hold.
  std::size_t splits;      ///< That one group finds.
};

// A sort's searches are long chains of loads, so small groups spread them over more compute units.
// A merge gains more from having a single group search a short input.
inline constexpr Tuning sort{
    .ways = 4, .slots = 128, .most_items = 14, .resident = 5, .splits = 16};
inline constexpr Tuning merge{
    .ways = 2, .slots = 256, .most_items = 14, .resident = 6, .splits = 128};
static_assert(merge.ways == 2, "a merge has two inputs");

/// Keys that would leave a slot fewer items than this get fewer slots.
inline constexpr std::size_t least_items = 3;

/// Wider values stay in place while their indices are sorted, and are then gathered.
inline constexpr std::size_t widest_moved_value = 16;

}  // namespace bifold::detail::merge_tuning
