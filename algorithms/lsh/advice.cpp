#include <bifold/lsh.hpp>

#include <algorithm>

#include "algorithms/lsh/adviser.hpp"
#include "algorithms/similarity/recorded_search.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

bool asks_for_an_index(const LshAdviceOptions& options) {
  const LshOptions& index = options.index;
  return !options.rerank || options.candidates || index.tables || index.hashes_per_table ||
         index.bucket_bits || index.reservoir_size || index.insert_probes != 1 ||
         index.query_probes != 1 || index.reservoir_fraction != 1;
}

bool leaves_no_choice(const LshAdviceOptions& options) {
  const LshOptions& index = options.index;
  return (!options.rerank || options.candidates) && index.tables && index.hashes_per_table &&
         index.bucket_bits && index.reservoir_size;
}

/// One call of `advise_lsh` or `knn_graph`.
class Plan {
 public:
  /// Refuses bad arguments.
  Plan(const Checks& check, Similarity similarity, const FeatureRows& data, std::size_t k,
       const LshAdviceOptions& options)
      : check_{&check}, options_{options} {
    problem_ = {
        similarity, features_of(check, "the rows", data, similarity), {}, !options.queries, k};
    problem_.queries = options.queries
                           ? features_of(check, "the queries", *options.queries, similarity)
                           : problem_.data;
    check_comparable(check, problem_.data, problem_.queries);
    if (!(options.recall > 0) || options.recall > 1)
      check.refuse("recall must be above 0 and at most 1");
    LshQueryOptions query{.candidates = options.candidates};
    if (options.rerank) query.rerank = data;
    const std::size_t places = places_for(check, problem_.data.rows, k, query);
    chosen_ = {settings_for(check, family_of(similarity), problem_.data.rows, options.index),
               places,
               {1, 1}};
  }

  /// Without `must_measure`, it takes no sample if the options leave nothing to choose.
  void choose(Queue& queue, bool must_measure) {
    const bool allows_exact = options_.allow_exact && !asks_for_an_index(options_);
    if (allows_exact && (options_.recall == 1 || is_surely_too_small())) return chosen_.reset();
    if (problem_.data.rows == 0 || problem_.queries.rows == 0) return;
    if (!must_measure && leaves_no_choice(options_)) return;
    const Scorer& checked = scorer(queue);
    if (!problem_.is_graph) check_contents(*check_, queue, "the queries", problem_.queries);
    queue.finish();  // The sample trusts the offsets.
    chosen_ = adviser_.emplace(*check_, queue, problem_, checked, options_).choose(allows_exact);
  }

  [[nodiscard]] LshAdvice advice() const {
    const LshFamily family = family_of(problem_.similarity);
    if (!chosen_) return {.exact = true, .family = family};
    return {.family = family,
            .index = chosen_->settings.options,
            .candidates = options_.rerank ? std::optional{chosen_->places} : std::nullopt,
            .recall = static_cast<float>(chosen_->recall.mean)};
  }

  Matches graph(Queue& queue) {
    const Features& rows = problem_.data;
    if (!chosen_) {
      adviser_.reset();
      Matches matches = room_for_matches(queue, rows.rows, problem_.k);
      scorer(queue).search(rows, 0, spans_of(matches));
      return matches;
    }
    const LshSettings& settings = chosen_->settings;
    const LshState index =
        adviser_ ? adviser_->index_for(settings) : index_of(*check_, queue, settings, rows);
    return match_rows(*check_, queue, index, rows,
                      {problem_.k, chosen_->places, options_.rerank ? &scorer(queue) : nullptr, 0});
  }

 private:
  /// The adviser would find the same, but only after a wait for the lengths of sparse rows.
  [[nodiscard]] bool is_surely_too_small() const {
    const auto longest_mean = [](const Features& rows) {
      return static_cast<double>(rows.extent) /
             static_cast<double>(rows.sparse ? std::max<std::size_t>(rows.rows, 1) : 1);
    };
    return is_too_small_to_index({.metric = metric_of(problem_.similarity, problem_.data),
                                  .rows = static_cast<double>(problem_.data.rows),
                                  .queries = static_cast<double>(problem_.queries.rows),
                                  .row_length = longest_mean(problem_.data),
                                  .query_length = longest_mean(problem_.queries)});
  }

  const Scorer& scorer(Queue& queue) {
    if (!scorer_)
      return scorer_.emplace(*check_, queue, problem_.similarity, problem_.data, "the rows");
    return *scorer_;
  }

  const Checks* check_;
  LshAdviceOptions options_;
  SearchProblem problem_;
  std::optional<Trial> chosen_;  // nothing for the exact search
  std::optional<Scorer> scorer_;
  std::optional<Adviser> adviser_;
};

}  // namespace
}  // namespace detail

LshAdvice advise_lsh(Queue& queue, Similarity similarity, const FeatureRows& data, std::size_t k,
                     const LshAdviceOptions& options) {
  const detail::Checks check{"advise_lsh", queue};
  return detail::in_default_arithmetic([&] {
    detail::Plan plan{check, similarity, data, k, options};
    detail::Call call{check.call(), queue};
    check.naming_the_call([&] { plan.choose(queue, true); });
    call.end();
    return plan.advice();
  });
}

Matches knn_graph(Queue& queue, Similarity similarity, const FeatureRows& rows, std::size_t k,
                  const KnnGraphOptions& options) {
  const detail::Checks check{"knn_graph", queue};
  return detail::in_default_arithmetic([&] {
    detail::Plan plan{check,
                      similarity,
                      rows,
                      k,
                      {.recall = options.recall,
                       .index = options.index,
                       .rerank = options.rerank,
                       .candidates = options.candidates,
                       .allow_exact = true}};
    return detail::recorded_search(check, queue, [&] {
      plan.choose(queue, false);
      return plan.graph(queue);
    });
  });
}

}  // namespace bifold
