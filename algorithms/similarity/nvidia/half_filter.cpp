#include "algorithms/similarity/nvidia/half_filter.hpp"

#include <algorithm>

#include "hal/scan/family.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr HalfFilterShape filter_shape = similarity_tuning::half_filter;

std::size_t steps_of(const Features& rows) {
  return round_up(divide_up(rows.extent, HalfFilterShape::block), 2);
}

/// A warp has one for each step of each block.
std::size_t fragments_for(const Features& from, std::size_t rows, std::size_t tile) {
  return round_up(rows, tile) / HalfFilterShape::block * steps_of(from) * HalfFilterShape::warp;
}

std::size_t most_survivors(const ExactSearch& search, std::size_t rows) {
  return divide_up(search.queries.rows * rows, similarity_tuning::pairs_per_survivor);
}

}  // namespace

ProgramSpec HalfFilterVariant::spec() {
  ProgramSpec made =
      Scoring{Metric::dense_cosine}.spec_of("algorithms/similarity/nvidia/half_filter.kernel");
  made.define({{"QUERY_BLOCKS", cat(filter_shape.query_blocks)},
               {"ROW_BLOCKS", cat(filter_shape.row_blocks)},
               {"QUERY_WARPS", cat(filter_shape.query_warps)},
               {"ROW_WARPS", cat(filter_shape.row_warps)},
               {"RESIDENT", cat(filter_shape.resident)}});
  made.max_registers = registers_for(filter_shape.threads() * filter_shape.resident);
  return made;
}

bool HalfFilter::suits(const Queue& queue, const ExactSearch& search) {
  return search.scoring.metric == Metric::dense_cosine && family_for(queue) == Family::nvidia &&
         search.data.extent <= similarity_tuning::widest_filtered &&
         search.queries.values.size() <= similarity_tuning::packed_values_at_once / 4 &&
         search.data.rows >= similarity_tuning::fewest_filtered_rows;
}

std::size_t HalfFilter::most_rows(const ExactSearch& search) {
  return std::min(search.data.rows, similarity_tuning::packed_values_at_once /
                                        (steps_of(search.data) * HalfFilterShape::block));
}

HalfFilter::HalfFilter(Queue& queue, const ExactSearch& search)
    : queue_{&queue},
      search_{&search},
      queries_{scratch_span<u32x4>(
          queue, fragments_for(search.queries, search.queries.rows, filter_shape.queries()))},
      rows_{scratch_span<u32x4>(
          queue, fragments_for(search.data, most_rows(search), filter_shape.rows()))},
      count_{scratch_span<u32>(queue, 1)},
      pairs_{scratch_span<u32x2>(queue, std::min(most_survivors(search, most_rows(search)),
                                                 similarity_tuning::listed_keys_at_once /
                                                     similarity_tuning::pairs_per_survivor))} {
  pack(search.queries, 0, search.queries.rows, filter_shape.queries(), queries_);
}

void HalfFilter::pack(const MeasuredRows& from, std::size_t first_row, std::size_t rows,
                      std::size_t tile, const Span<u32x4>& to) const {
  const auto pack_rows =
      internal_program(*queue_, HalfFilterVariant{})
          .kernel<Span<const f32>, u64, Span<const f32x2>, u32, u32, u32, Span<u32x4>, Span<u32>>(
              "pack_rows");
  const std::size_t count = fragments_for(from, rows, tile);
  pack_rows(*queue_, count, from.values, from.extent, from.measures, first_row, rows, count, to,
            count_);
}

Survivors HalfFilter::filter(std::size_t first_row, std::size_t rows,
                             const Span<const u32>& thresholds) const {
  const auto filter_pairs =
      internal_program(*queue_, HalfFilterVariant{})
          .kernel<Span<const u32x4>, Span<const u32x4>, u32, u32, Span<const u32>, Span<u32>,
                  Span<u32x2>, u32>("filter_pairs");
  const std::size_t queries = search_->queries.rows;
  const Span<u32x2> pairs =
      pairs_.subspan(0, std::min(pairs_.size(), most_survivors(*search_, rows)));
  pack(search_->data, first_row, rows, filter_shape.rows(), rows_);
  filter_pairs(*queue_,
               whole_groups(divide_up(queries, filter_shape.queries()) *
                                divide_up(rows, filter_shape.rows()),
                            filter_shape.threads()),
               queries_, rows_, steps_of(search_->data), queries, thresholds, count_, pairs,
               pairs.size());
  return {count_, pairs};
}

}  // namespace bifold::detail
