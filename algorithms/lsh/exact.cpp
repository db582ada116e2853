#include "algorithms/lsh/exact.hpp"

#include "hal/runtime/allocation.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr std::size_t scores_at_once = 2 * keys_at_once;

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
    in_batches(queries.rows, keys_at_once / width, [&](std::size_t first, std::size_t count) {
      const Span<const std::uint32_t> ids = candidates->ids.subspan(first * width, count * width);
      scorer.rank(queries.part(first, count), first, sorted_candidates(queue, ids, width), width,
                  no_first_id, spans_of(matches).part(first, count));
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
  run(*queue_, search_kernels(*queue_, similarity_recipe)[measure_rows_kernel], rows.rows,
      rows.offsets, rows.columns, rows.values, rows.extent, std::uint64_t{rows.rows},
      SpanAccess::region(measures));
  return measures;
}

void Scorer::rank(const Features& queries, std::size_t first_query,
                  const Span<const std::uint32_t>& candidates, std::size_t width,
                  std::uint64_t first_id, const MatchSpans& matches) const {
  Queue& queue = *queue_;
  const Builtin& kernels = search_kernels(queue, similarity_recipe);
  const std::size_t k = matches.k;
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  in_batches(queries.rows, scores_at_once / std::max(width, 4 * k),
             [&](std::size_t first, std::size_t count) {
               const Features some = queries.part(first, count);
               const Span<f32x2> measures = measures_of(some);
               const Scratch keys{queue, count * width, sizeof(std::uint64_t)};
               const Span<std::uint64_t> kept = Buffer<std::uint64_t>{queue, count * k};
               run(queue, kernels[score_pairs_kernel], count * width, data_.offsets, data_.columns,
                   data_.values, data_.extent, narrow(data_.rows), SpanAccess::region(measures_),
                   some.offsets, some.columns, some.values, some.extent,
                   SpanAccess::region(measures), std::uint64_t{first_query + first},
                   narrow(count * width), narrow(width),
                   candidates.empty()
                       ? Region{}
                       : slice(SpanAccess::region(candidates), first * width, count * width),
                   first_id + first, keys.region(),
                   FaultArgument{"a query's candidate is not a row of the data", call_});
               const KernelState& keep = kernels[keep_scores_kernel];
               run(queue, keep, whole_groups(count, team_size(queue, keep, 256)), keys.region(),
                   narrow(width), key_bytes(~0U, data_.rows), narrow(k), SpanAccess::region(kept));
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
