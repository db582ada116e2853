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

/// The tiles of nvidia/half_filter.kernel.
struct HalfFilterShape {
  static constexpr std::size_t block = 16;  ///< Rows, and columns, of a fragment.
  static constexpr std::size_t warp = 32;

  std::size_t query_blocks = 0;  ///< Of a warp, as is the next.
  std::size_t row_blocks = 0;    ///< At most 8.
  std::size_t query_warps = 0;   ///< Of a group, as is the next.
  std::size_t row_warps = 0;
  std::size_t resident = 0;

  bool operator==(const HalfFilterShape&) const = default;
  [[nodiscard]] constexpr std::size_t threads() const noexcept {
    return query_warps * row_warps * warp;
  }
  [[nodiscard]] constexpr std::size_t queries() const noexcept {
    return query_warps * query_blocks * block;
  }
  [[nodiscard]] constexpr std::size_t rows() const noexcept {
    return row_warps * row_blocks * block;
  }
};

namespace similarity_tuning {

// Work-items in a group on a GPU. On a CPU a group has one.
inline constexpr std::size_t checking_group_size = 128;
inline constexpr std::size_t selection_group_size = 256;
inline constexpr std::size_t cutting_group_size = 128;
inline constexpr std::size_t reranking_group_size = 128;
inline constexpr std::size_t posting_group_size = 256;

inline constexpr std::size_t most_checking_groups = std::size_t{1} << 20U;

// Re-ranking.
inline constexpr std::size_t candidates_per_group = 512;
inline constexpr std::size_t column_table_slots = 4096;

// The exact search.
inline constexpr std::size_t few_dense_queries = 2;  ///< Up to here, a work-item scores each pair.
inline constexpr std::size_t few_sparse_queries = 8;
inline constexpr std::size_t first_rows = 256;     ///< They give a query its first threshold.
inline constexpr std::size_t chunk_growth = 3;     ///< The next rows, as a multiple of those seen.
inline constexpr std::size_t least_chunk = 16384;  ///< Rows, for which a batch leaves room.
inline constexpr DenseTileShape gpu_tile{.side = 8, .items = 8, .depth = 8, .resident = 6};
inline constexpr DenseTileShape cpu_tile{.side = 1, .items = 64, .depth = 16, .resident = 1};

// The filter in half precision.
inline constexpr HalfFilterShape half_filter{
    .query_blocks = 4, .row_blocks = 2, .query_warps = 2, .row_warps = 4, .resident = 2};
inline constexpr std::size_t widest_filtered = 4096;
inline constexpr std::size_t fewest_filtered_rows = 2048;
inline constexpr std::size_t packed_values_at_once = std::size_t{1} << 25U;
inline constexpr std::size_t pairs_per_survivor = 32;  ///< With fewer, whole tiles are quicker.
inline constexpr std::size_t scoring_items_per_compute_unit = 1024;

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
