#pragma once

// The constants of the search through pivots in local memory, tuned on an H100.

#include <cstddef>

namespace bifold::detail::search_tuning {

inline constexpr std::size_t pivots_from = std::size_t{1} << 21U;  ///< Values to search for.
inline constexpr std::size_t pivot_bytes = 32768;
inline constexpr std::size_t group_size = 1024;
inline constexpr std::size_t groups_per_compute_unit = 2;

}  // namespace bifold::detail::search_tuning
