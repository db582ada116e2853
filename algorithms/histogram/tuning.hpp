#pragma once

// The histogram's constants, tuned on an H100.

#include <cstddef>

namespace bifold::detail::histogram_tuning {

inline constexpr std::size_t group_size = 512;
inline constexpr std::size_t groups_per_compute_unit = 4;
inline constexpr std::size_t fewest_values_per_group = 4096;
inline constexpr std::size_t most_privatized_bytes = std::size_t{1} << 20U;

}  // namespace bifold::detail::histogram_tuning
