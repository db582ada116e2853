#pragma once

// The histogram's constants, tuned on an H100.

#include <cstddef>

namespace bifold::detail::histogram_tuning {

struct Shape {
  std::size_t resident = 0;       ///< Groups for each compute unit.
  std::size_t packs_at_once = 0;  ///< Loads in flight for each work-item, of at most 32 values.
};

inline constexpr std::size_t group_size = 512;
inline constexpr Shape for_integers{.resident = 4, .packs_at_once = 2};
inline constexpr Shape for_floats{.resident = 2,
                                  .packs_at_once = 4};  ///< They need more registers.
inline constexpr std::size_t fewest_values_per_group = 4096;
inline constexpr std::size_t most_privatized_bytes = std::size_t{1} << 20U;

}  // namespace bifold::detail::histogram_tuning
