#include <bifold/similarity.hpp>

#include "algorithms/similarity/recorded_search.hpp"
#include "algorithms/similarity/scorer.hpp"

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
  return recorded_search(check, queue, [&] {
    Matches matches = room_for_matches(queue, queries.rows, k);
    check_contents(check, queue, "the queries", queries);
    const Scorer scorer{check, queue, similarity, data};
    if (candidates == nullptr) {
      scorer.search(queries, first_id, spans_of(matches));
      return matches;
    }
    const std::size_t width = candidates->k;
    in_batches(queries.rows, similarity_tuning::keys_at_once / std::max(width, 2 * k),
               [&](std::size_t first, std::size_t count) {
                 const Span<const std::uint32_t> ids =
                     candidates->ids.subspan(first * width, count * width);
                 scorer.rerank(queries.part(first, count), first,
                               sorted_candidates(queue, ids, width), width,
                               spans_of(matches).part(first, count));
               });
    return matches;
  });
}

}  // namespace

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
