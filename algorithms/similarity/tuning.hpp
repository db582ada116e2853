#pragma once

// The constants of the exact search and of re-ranking. None of them changes a result.

#include <cstddef>

namespace bifold::detail {

/// The tiles of dense_tiles.kernel.
struct DenseTileShape {
  std::size_t side = 0;      ///< A group has side^2 work-items.
  std::size_t items = 0;     ///< A work-item has items^2 sums.
  std::size_t depth = 0;     ///< Columns in a slice.
  std::size_t resident = 0;  ///< Groups that a compute unit should hold.

  bool operator==(const DenseTileShape&) const = default;
  [[nodiscard]] constexpr std::size_t threads() const noexcept { return side * side; }
  [[nodiscard]] constexpr std::size_t tile() const noexcept { return side * items; }
};

namespace similarity_tuning {

// Work-items in a group on a GPU. On a CPU a group has one.
inline constexpr std::size_t checking_group_size = 128;
inline constexpr std::size_t selection_group_size = 256;
inline constexpr std::size_t reranking_group_size = 128;
inline constexpr std::size_t posting_group_size = 256;

inline constexpr std::size_t most_checking_groups = std::size_t{1} << 20U;

// Re-ranking.
inline constexpr std::size_t candidates_per_group = 512;
inline constexpr std::size_t column_table_slots = 4096;

// The exact search.
inline constexpr std::size_t few_queries = 8;      ///< Up to here, a work-item scores each pair.
inline constexpr std::size_t first_rows = 256;     ///< They give a query its first threshold.
inline constexpr std::size_t chunk_growth = 3;     ///< The next rows, as a multiple of those seen.
inline constexpr std::size_t least_chunk = 16384;  ///< Rows, for which a batch leaves room.
inline constexpr DenseTileShape gpu_tile{.side = 16, .items = 8, .depth = 8, .resident = 2};
inline constexpr DenseTileShape cpu_tile{.side = 1, .items = 32, .depth = 32, .resident = 1};

// The inverted index of sparse rows.
inline constexpr std::size_t posting_tile = 4096;  ///< Rows; at most 2^16.
inline constexpr std::size_t postings_at_once = std::size_t{1} << 24U;
inline constexpr std::size_t row_weight = 32;  ///< So a chunk has at most 2^19 rows.
inline constexpr std::size_t lanes_per_row = 16;
inline constexpr std::size_t posting_groups_per_compute_unit = 16;

// The sizes of batches, which bound the scratch memory.
inline constexpr std::size_t keys_at_once = std::size_t{1} << 23U;
inline constexpr std::size_t listed_keys_at_once = std::size_t{1} << 25U;

}  // namespace similarity_tuning
}  // namespace bifold::detail
