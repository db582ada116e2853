#include "algorithms/similarity/scorer.hpp"

#include "algorithms/similarity/exact_search.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

Metric metric_of(Similarity similarity, const Features& rows) {
  if (similarity == Similarity::cosine)
    return rows.sparse ? Metric::sparse_cosine : Metric::dense_cosine;
  return similarity == Similarity::jaccard ? Metric::jaccard : Metric::euclidean;
}

void check_comparable(const Checks& check, const Features& data, const Features& queries) {
  const auto kind = [](const Features& rows) {
    return rows.sparse ? std::string{"sparse"} : cat("dense and ", rows.extent, " wide");
  };
  if (kind(data) != kind(queries))
    check.refuse("the data's rows are ", kind(data), ", but the queries are ", kind(queries));
  if (data.rows >= no_match)
    check.refuse("there are ", data.rows, " rows, but a search takes fewer than 2^32 - 1");
}

Scorer::Scorer(const Checks& check, Queue& queue, Similarity similarity, const Features& data,
               std::string_view name)
    : call_{check.call()},
      queue_{&queue},
      scoring_{.metric = metric_of(similarity, data), .serial_groups = has_serial_groups(queue)} {
  // Measuring dense rows checks all that can be wrong with them, which saves a pass.
  if (scoring_.metric != Metric::dense_cosine) check_contents(check, queue, name, data);
  data_ = measured(data, FaultArgument{bad_row_message(name), call_});
}

MeasuredRows Scorer::measured(const Features& rows, const FaultArgument& fault) const {
  if (scoring_.metric != Metric::sparse_cosine && scoring_.metric != Metric::dense_cosine)
    return {rows, {}};
  const Span<f32x2> measures = scratch_span<f32x2>(*queue_, rows.rows);
  const auto measure_rows = feature_kernel<u64, Span<f32x2>, FaultArgument>(
      internal_program(*queue_, PairsVariant{scoring_}), "measure_rows");
  measure_rows(*queue_, rows.rows, rows.offsets, rows.columns, rows.values, rows.extent, rows.rows,
               measures, fault);
  return {rows, measures};
}

MeasuredRows Scorer::measured_queries(const Features& queries) const {
  return measured(queries, FaultArgument{bad_row_message("the queries"), call_});
}

void Scorer::finish(const Span<u64>& kept, const MatchSpans& matches) const {
  finish_matches(*queue_, kept, {.are_distances = scoring_.metric == Metric::euclidean}, matches);
}

void Scorer::search(const Features& queries, std::uint64_t first_id,
                    const MatchSpans& matches) const {
  in_batches(queries.rows, queries_at_once(data_, matches.k),
             [&](std::size_t first, std::size_t count) {
               const ExactSearch batch{.scoring = scoring_,
                                       .data = data_,
                                       .queries = measured_queries(queries.part(first, count)),
                                       .first_id = first_id + first,
                                       .k = matches.k};
               finish(best_keys(*queue_, batch), matches.part(first, count));
             });
}

void Scorer::rerank(const Features& queries, std::size_t first_query,
                    const Span<const u32>& candidates, std::size_t width,
                    const MatchSpans& matches) const {
  Queue& queue = *queue_;
  const PairKernel<u32, u64, u32, u32, Span<const u32>, Span<u64>, FaultArgument> score_candidates{
      internal_program(queue, PairsVariant{scoring_}), "score_candidates"};
  const auto keep_scores =
      matches_program(queue).kernel<Span<const u64>, u32, u32, u32, Span<u64>>("keep_scores");

  const Span<u64> keys = scratch_span<u64>(queue, candidates.size());
  const Span<u64> kept = scratch_span<u64>(queue, queries.rows * matches.k);
  const std::size_t groups = divide_up(width, similarity_tuning::candidates_per_group);
  score_candidates(queue,
                   cooperative_groups(queue, score_candidates.kernel(), queries.rows * groups,
                                      similarity_tuning::reranking_group_size),
                   data_, measured_queries(queries), data_.rows, first_query, groups, width,
                   candidates, keys,
                   FaultArgument{"a query's candidate is not a row of the data", call_});
  keep_scores(
      queue,
      cooperative_groups(queue, keep_scores, queries.rows, similarity_tuning::selection_group_size),
      keys, width, key_bytes(~0U, data_.rows), matches.k, kept);
  finish(kept, matches);
}

}  // namespace bifold::detail
