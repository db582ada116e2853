#include <bifold/scan.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>

#include "algorithms/similarity/exact_search.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

/// The inverted index of postings.kernel, for one chunk of the rows at a time.
class InvertedIndex {
 public:
  InvertedIndex(Queue& queue, const ExactSearch& search, std::size_t first_row)
      : queue_{&queue},
        data_{&search.data},
        variant_{search.scoring},
        first_row_{first_row},
        most_rows_{std::min(data_->rows - first_row,
                            similarity_tuning::postings_at_once / similarity_tuning::row_weight)},
        chunk{scratch_span<u32x2>(queue, 1)},
        directory{scratch_span<u32>(queue, (divide_up(most_rows_, similarity_tuning::posting_tile) *
                                            PostingsVariant::buckets) +
                                               1)},
        postings{scratch_span<u32>(
            queue, std::min<std::size_t>(data_->extent, similarity_tuning::postings_at_once))},
        weights{scratch_span<f32>(queue, data_->measures.empty() ? 0 : postings.size())} {}

  /// Chunks start at the multiples of `postings_at_once` below this.
  [[nodiscard]] std::uint64_t end_position() const noexcept {
    return data_->extent + ((data_->rows - first_row_) * similarity_tuning::row_weight);
  }

  void build(std::uint64_t position) const {
    Queue& queue = *queue_;
    const MeasuredRows& data = *data_;
    const InternalProgram& program = internal_program(queue, variant_);
    const auto find_chunk =
        program.kernel<Span<const u64>, u32, u32, u64, u64, u32, Span<u32x2>>("find_chunk");
    const auto count_postings =
        feature_kernel<Span<const u32x2>, Span<u32>>(program, "count_postings");
    const auto place_postings =
        feature_kernel<Span<const f32x2>, Span<const u32x2>, Span<u32>, u32, Span<u32>, Span<f32>>(
            program, "place_postings");

    find_chunk(queue, 1, data.offsets, first_row_, data.rows, position,
               position + similarity_tuning::postings_at_once, most_rows_, chunk);
    bifold::fill(queue, directory, 0U);
    const std::size_t items = most_rows_ * variant_.row_lanes();
    count_postings(queue, items, data.offsets, data.columns, data.values, data.extent, chunk,
                   directory);
    bifold::inclusive_scan(queue, directory, directory);
    place_postings(queue, items, data.offsets, data.columns, data.values, data.extent,
                   data.measures, chunk, directory, postings.size(), postings, weights);
  }

 private:
  Queue* queue_;
  const MeasuredRows* data_;
  PostingsVariant variant_;
  std::size_t first_row_;
  std::size_t most_rows_;  // in a chunk

 public:
  Span<u32x2> chunk;
  Span<u32> directory;
  Span<u32> postings;
  Span<f32> weights;
};

}  // namespace

void search_postings(Queue& queue, const ExactSearch& search, std::size_t first_row,
                     const Span<u64>& kept) {
  const PairKernel<u32, u64, Span<const u32x2>, Span<const u32>, u32, Span<const u32>,
                   Span<const f32>, u32, u32, Span<u64>, Span<u64>>
      search_chunk{internal_program(queue, PostingsVariant{search.scoring}), "search_postings"};
  const std::size_t capacity = (2 * search.k) + similarity_tuning::posting_tile;
  const std::size_t groups = std::min(
      {search.queries.rows, 2 * similarity_tuning::keys_at_once / capacity,
       similarity_tuning::posting_groups_per_compute_unit * queue.device().info().compute_units});
  const Span<u64> lists = scratch_span<u64>(queue, groups * capacity);
  const Range range = cooperative_groups(queue, search_chunk.kernel(), groups,

                                         similarity_tuning::posting_group_size);

  const InvertedIndex index{queue, search, first_row};
  for (std::uint64_t position = 0; position < index.end_position();
       position += similarity_tuning::postings_at_once) {
    index.build(position);
    search_chunk(queue, range, search.data, search.queries, search.queries.rows, search.first_id,
                 index.chunk, index.directory, index.postings.size(), index.postings, index.weights,
                 key_bytes(~0U, search.data.rows), search.k, lists, kept);
  }
}

}  // namespace bifold::detail
