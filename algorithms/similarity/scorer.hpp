#pragma once

#include <bifold/buffer.hpp>
#include <bifold/vector_types.hpp>

#include <type_traits>

#include "algorithms/similarity/features.hpp"
#include "algorithms/similarity/programs.hpp"
#include "algorithms/similarity/ranking.hpp"

namespace bifold::detail {

Metric metric_of(Similarity similarity, const Features& rows);

/// Refuses rows that cannot be compared.
void check_comparable(const Checks& check, const Features& data, const Features& queries);

/// Rows with what their cosines need: Rows in score.kernel.
struct MeasuredRows : Features {
  Span<const f32x2> measures;  ///< Empty for other similarities.
};

/// A kernel that takes the data's MeasuredRows, the queries', and then `More`.
template <class... More>
class PairKernel {
 public:
  PairKernel(const InternalProgram& program, std::string_view name)
      : kernel_{feature_kernel<Span<const f32x2>, Span<const u64>, Span<const u32>, Span<const f32>,
                               u64, Span<const f32x2>, More...>(program, name)} {}

  [[nodiscard]] const auto& kernel() const noexcept { return kernel_; }

  void operator()(Queue& queue, const Range& range, const MeasuredRows& data,
                  const MeasuredRows& queries, const auto&... more) const {
    kernel_(queue, range, data.offsets, data.columns, data.values, data.extent, data.measures,
            queries.offsets, queries.columns, queries.values, queries.extent, queries.measures,
            more...);
  }

 private:
  Kernel<Span<const u64>, Span<const u32>, Span<const f32>, u64, Span<const f32x2>, Span<const u64>,
         Span<const u32>, Span<const f32>, u64, Span<const f32x2>, More...>
      kernel_;
};

/// Ranks rows of the data by their exact similarity to queries, whose contents have been checked.
class Scorer {
 public:
  /// Checks the data's contents. `name` is what a fault calls its rows.
  Scorer(const Checks& check, Queue& queue, Similarity similarity, const Features& data,
         std::string_view name = "the data's rows");

  /// Among all rows.
  void search(const Features& queries, std::uint64_t first_id, const MatchSpans& matches) const;

  /// Among `width` candidates for each query, whose repeats must lie side by side. There are at
  /// most `keys_at_once` in all. `first_query` is for faults.
  void rerank(const Features& queries, std::size_t first_query, const Span<const u32>& candidates,
              std::size_t width, const MatchSpans& matches) const;

 private:
  [[nodiscard]] MeasuredRows measured(const Features& rows, const FaultArgument& fault) const;
  [[nodiscard]] MeasuredRows measured_queries(const Features& queries) const;
  void finish(const Span<u64>& kept, const MatchSpans& matches) const;

  std::string_view call_;
  Queue* queue_;
  Scoring scoring_;
  MeasuredRows data_;
};

}  // namespace bifold::detail
