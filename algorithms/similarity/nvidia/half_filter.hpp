#pragma once

#include "algorithms/similarity/exact_search.hpp"

namespace bifold::detail {

struct HalfFilterVariant {
  bool operator==(const HalfFilterVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec();
};

/// The pairs that a filter has left.
struct Survivors {
  Span<const u32> count;  ///< Above `pairs.size()` if they overflowed. Empty if nothing filters.
  Span<const u32x2> pairs;
};

/// The filter of half_filter.kernel, for one batch of queries.
class HalfFilter {
 public:
  [[nodiscard]] static bool suits(const Queue& queue, const ExactSearch& search);

  /// The most rows in a chunk.
  [[nodiscard]] static std::size_t most_rows(const ExactSearch& search);

  HalfFilter(Queue& queue, const ExactSearch& search);

  /// Good until the next call.
  [[nodiscard]] Survivors filter(std::size_t first_row, std::size_t rows,
                                 const Span<const u32>& thresholds) const;

 private:
  /// Pads the rows to a multiple of `tile`.
  void pack(const MeasuredRows& from, std::size_t first_row, std::size_t rows, std::size_t tile,
            const Span<u32x4>& to) const;

  Queue* queue_;
  const ExactSearch* search_;
  Span<u32x4> queries_;
  Span<u32x4> rows_;
  Span<u32> count_;
  Span<u32x2> pairs_;
};

}  // namespace bifold::detail
