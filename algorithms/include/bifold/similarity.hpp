#pragma once

// Rows of features, and exact searches for the most similar. A row's id is its place among the
// data. No call here waits. A row whose offsets fall or pass the end, whose columns do not ascend,
// or that has a value which is not finite raises a fault that names it.

#include <bifold/buffer.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

namespace bifold {

/// Row `i` is the entries from `offsets[i]` up to `offsets[i + 1]`. So a part of `offsets`, with
/// the same columns and values, is a part of the rows.
struct SparseRows {
  Span<const std::uint64_t> offsets;
  Span<const std::uint32_t> columns;  ///< Ascending within a row, with no repeats.
  Span<const float> values = {};      ///< One for each of `columns`; or none, for all ones.
};

/// One row after another.
struct DenseRows {
  Span<const float> values;
  std::size_t width = 0;
};

using FeatureRows = std::variant<SparseRows, DenseRows>;

/// With an empty row, or one of zeros, the first two are 0.
enum class Similarity {
  jaccard,  ///< Of the columns that sparse rows list. Values play no part.
  cosine,
  euclidean,  ///< For dense rows. The score is the distance, and so the lowest is the best.
};

inline constexpr std::uint32_t no_match = 0xffffffff;

/// `k` places for each query, the best score first, and the lower id on a tie.
struct Matches {
  std::size_t k = 0;
  Buffer<std::uint32_t> ids;     ///< `no_match` in the places that are left over.
  Buffer<float> scores;          ///< 0 there.
  Buffer<std::uint32_t> counts;  ///< How many each query has found.
};

struct MatchOptions {
  /// Says that the queries are rows of the data, from this id on. None then matches itself.
  std::optional<std::size_t> first_id = {};
};

/// Compares each query with every row. Scratch: 384 MiB, and 8 bytes a row. Throws
/// InvalidArgument unless `k` is from 1 to 65,536, both sides are sparse or both dense and as wide,
/// and the rows are fewer than 2^32 - 1.
[[nodiscard]] BIFOLD_API Matches exact_knn(Queue& queue, Similarity similarity,
                                           const FeatureRows& data, const FeatureRows& queries,
                                           std::size_t k, const MatchOptions& options = {});

/// The same, among each query's `candidates.ids` alone. A repeat counts once, and `no_match` not
/// at all. Any other id that is not a row of the data raises a fault that names its query.
[[nodiscard]] BIFOLD_API Matches rerank(Queue& queue, Similarity similarity,
                                        const FeatureRows& data, const FeatureRows& queries,
                                        const Matches& candidates, std::size_t k);

}  // namespace bifold
