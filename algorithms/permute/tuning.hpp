#pragma once

// The constants of gather and scatter on a GPU. On a CPU, items and groups are 1.

#include <cstddef>

namespace bifold::detail::permute_tuning {

inline constexpr std::size_t items = 4;  ///< Loads that each work-item has in flight.

// The kernel that resolves repeated indices.
inline constexpr std::size_t resolving_group_size = 256;
inline constexpr std::size_t resolving_groups_per_compute_unit = 8;

// The scatter in one launch, which keeps 8 bytes for each place of the output in the tile state.
inline constexpr std::size_t short_up_to = 100'000;  ///< Indices, and places.
inline constexpr std::size_t short_group_size = 512;

}  // namespace bifold::detail::permute_tuning
