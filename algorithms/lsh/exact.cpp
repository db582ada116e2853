#include "algorithms/lsh/exact.hpp"

#include "algorithms/lsh/programs.hpp"

namespace bifold {
namespace detail {
namespace {

Matches search_exactly(const Checks& check, Queue& queue, Similarity similarity,
                       const FeatureRows& data_rows, const FeatureRows& query_rows,
                       const Matches* candidates, std::size_t k, const MatchOptions& options) {
  const Features data = features_of(check, "the data's rows", data_rows, similarity);
  const Features queries = features_of(check, "the queries", query_rows, similarity);
  check_comparable(check, data, queries);
  check_places(check, "k", k);
  const std::uint64_t first_id = checked_first_id(check, options.first_id, queries.rows, data.rows);
  if (candidates != nullptr) {
    check_places(check, "the candidates' k", candidates->k);
    check.on_device({"the candidates", SpanAccess::region(candidates->ids.span())});
    if (candidates->ids.size() != candidates->k * queries.rows) {
      check.refuse("there are ", candidates->ids.size(), " candidates, but ", candidates->k,
                   " for each of ", queries.rows, " queries are needed");
    }
  }
  return check.naming_the_call([&] {
    Matches matches = room_for_matches(queue, queries.rows, k);
    check_contents(check, queue, "the queries", queries);
    const Scorer scorer{check, queue, similarity, data};
    if (candidates == nullptr) {
      scorer.rank(queries, 0, {}, data.rows, first_id, spans_of(matches));
      return matches;
    }
    const std::size_t width = candidates->k;
    in_batches(
        queries.rows, lsh_tuning::keys_at_once / width, [&](std::size_t first, std::size_t count) {
          const Span<const std::uint32_t> ids =
              candidates->ids.subspan(first * width, count * width);
          scorer.rank(queries.part(first, count), first, sorted_candidates(queue, ids, width),
                      width, no_first_id, spans_of(matches).part(first, count));
        });
    return matches;
  });
}

}  // namespace

void check_comparable(const Checks& check, const Features& data, const Features& queries) {
  const auto kind = [](const Features& rows) {
    return rows.sparse ? std::string{"sparse"} : cat("dense and ", rows.extent, " wide");
  };
  if (kind(data) != kind(queries))
    check.refuse("the data's rows are ", kind(data), ", but the queries are ", kind(queries));
  if (data.rows >= no_match)
    check.refuse("there are ", data.rows, " rows, but a search takes fewer than 2^32 - 1");
}

Scorer::Scorer(const Checks& check, Queue& queue, Similarity similarity, const Features& data)
    : call_{check.call()},
      queue_{&queue},
      similarity_{similarity},
      data_{data},
      measures_{measures_of(data)} {
  check_contents(check, queue, "the data's rows", data);
}

Span<f32x2> Scorer::measures_of(const Features& rows) const {
  if (similarity_ != Similarity::cosine) return {};
  const Span<f32x2> measures = Buffer<f32x2>{*queue_, rows.rows};
  const auto measure_rows =
      feature_kernel<u64, Span<f32x2>>(similarity_program(*queue_), "measure_rows");
  measure_rows(*queue_, rows.rows, rows.offsets, rows.columns, rows.values, rows.extent, rows.rows,
               measures);
  return measures;
}

void Scorer::rank(const Features& queries, std::size_t first_query,
                  const Span<const std::uint32_t>& candidates, std::size_t width,
                  std::uint64_t first_id, const MatchSpans& matches) const {
  Queue& queue = *queue_;
  const InternalProgram& program = similarity_program(queue);
  const auto score_pairs =
      feature_kernel<u32, Span<const f32x2>, Span<const u64>, Span<const u32>, Span<const f32>, u64,
                     Span<const f32x2>, u64, u32, u32, Span<const u32>, u64, Span<u64>,
                     FaultArgument>(program, "score_pairs");
  const auto keep_scores = program.kernel<Span<const u64>, u32, u32, u32, Span<u64>>("keep_scores");
  const std::size_t k = matches.k;
  const std::size_t batch = lsh_tuning::scores_at_once / std::max(width, 4 * k);
  in_batches(queries.rows, batch, [&](std::size_t first, std::size_t count) {
    const Features some = queries.part(first, count);
    const Span<f32x2> measures = measures_of(some);
    const Span<u64> keys = scratch_span<u64>(queue, count * width);
    const Span<u64> kept = Buffer<u64>{queue, count * k};
    score_pairs(queue, count * width, data_.offsets, data_.columns, data_.values, data_.extent,
                data_.rows, measures_, some.offsets, some.columns, some.values, some.extent,
                measures, first_query + first, count * width, width,
                candidates.empty() ? candidates : candidates.subspan(first * width, count * width),
                first_id + first, keys,
                FaultArgument{"a query's candidate is not a row of the data", call_});
    keep_scores(queue,
                cooperative_groups(queue, keep_scores, count, lsh_tuning::selection_group_size),
                keys, width, key_bytes(~0U, data_.rows), k, kept);
    finish_matches(queue, kept, 0, matches.part(first, count));
  });
}

}  // namespace detail

Matches exact_knn(Queue& queue, Similarity similarity, const FeatureRows& data,
                  const FeatureRows& queries, std::size_t k, const MatchOptions& options) {
  return detail::search_exactly({"exact_knn", queue}, queue, similarity, data, queries, nullptr, k,
                                options);
}

Matches rerank(Queue& queue, Similarity similarity, const FeatureRows& data,
               const FeatureRows& queries, const Matches& candidates, std::size_t k) {
  return detail::search_exactly({"rerank", queue}, queue, similarity, data, queries, &candidates, k,
                                {});
}

}  // namespace bifold
