#pragma once

// The constants of the index. None of them changes a result.

#include <cstddef>

namespace bifold::detail::lsh_tuning {

// Work-items in a group on a GPU. On a CPU a group has one.
inline constexpr std::size_t minhash_group_size = 128;
inline constexpr std::size_t copying_group_size = 128;
inline constexpr std::size_t collision_group_size = 256;

inline constexpr std::size_t dense_rows_per_item = 16;  ///< They share each projection's weights.

// The sizes of batches, which bound the scratch memory.
inline constexpr std::size_t hashes_at_once = std::size_t{1} << 25U;
inline constexpr std::size_t insertions_at_once = std::size_t{1} << 23U;

// The hash tables that count collisions.
inline constexpr std::size_t local_bytes_beside_the_table = 2048;
inline constexpr std::size_t most_global_table_words = std::size_t{1} << 24U;  ///< Of all groups.
inline constexpr std::size_t global_tables_per_compute_unit = 8;

}  // namespace bifold::detail::lsh_tuning
