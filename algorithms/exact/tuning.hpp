#pragma once

// The constants of exact sums, tuned on an H100. None of them changes a result.

#include <cstddef>

namespace bifold::detail::exact_tuning {

// exact_sum. A group is smaller if its columns would not fit in `column_bytes`.
inline constexpr std::size_t sum_group_size = 256;
inline constexpr std::size_t float_sums_resident = 4;  ///< Groups for each compute unit.
inline constexpr std::size_t double_sums_resident = 6;
inline constexpr std::size_t column_bytes = std::size_t{36} << 10U;
inline constexpr std::size_t float_packs_at_once = 4;
inline constexpr std::size_t double_packs_at_once = 16;

// scatter_add's privatized route.
inline constexpr std::size_t privatized_group_size = 512;
inline constexpr std::size_t privatized_resident = 2;
inline constexpr std::size_t privatized_items = 8;
inline constexpr std::size_t window_bytes = std::size_t{32} << 10U;  ///< More only if it must be.
inline constexpr std::size_t most_window_bytes = std::size_t{42} << 10U;
inline constexpr std::size_t most_cpu_window_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t fewest_terms_per_group = 4096;
inline constexpr std::size_t fewest_terms_per_private_cell = 8;

// Its partitioned route.
inline constexpr std::size_t fewest_partitioned_terms = std::size_t{1} << 21U;
inline constexpr std::size_t fewest_bin_cells = 512;
inline constexpr std::size_t preferred_bins = 256;
inline constexpr std::size_t most_bins = 1024;
inline constexpr std::size_t counting_groups_per_compute_unit = 4;
inline constexpr std::size_t partition_group_size = 512;
inline constexpr std::size_t partition_resident = 2;
inline constexpr std::size_t partition_bytes_per_item = 64;
inline constexpr std::size_t pieces_per_resident_group = 2;

// Its direct route, which is the quicker while the words in use stay in the cache.
inline constexpr std::size_t most_direct_words = std::size_t{1} << 22U;
inline constexpr std::size_t direct_items = 2;

// Its sorted route.
/// Even, and under 256, or a word could overflow. From 68 on, the long runs' cells take no larger
/// an allocation than the terms.
inline constexpr std::size_t short_run = 68;
inline constexpr std::size_t sorted_items = 8;
inline constexpr std::size_t group_size = 256;

}  // namespace bifold::detail::exact_tuning
