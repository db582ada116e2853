#include "recall.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "knn_cost.hpp"

namespace cli {
namespace {

/// One at random from each of `size` equal stretches, for files are often sorted or periodic.
std::vector<std::size_t> spread_sample(std::size_t population, std::size_t size) {
  std::mt19937_64 random;
  std::vector<std::size_t> sample;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t first = i * population / size;
    const std::size_t end = (i + 1) * population / size;
    sample.push_back(first + (random() % (end - first)));
  }
  return sample;
}

/// Whether a match only fills its query's list.
bool is_filler(const KnnProblem& problem, float score) {
  return score == 0 && problem.similarity != bifold::Similarity::euclidean;
}

/// The scores of a query's exact matches, without its own row and without fillers.
std::vector<float> wanted_scores(const KnnProblem& problem, std::size_t query,
                                 std::span<const std::uint32_t> ids,
                                 std::span<const float> scores) {
  std::vector<float> wanted;
  for (std::size_t i = 0; i < ids.size() && wanted.size() < problem.k; ++i)
    if (!problem.is_graph() || ids[i] != query) wanted.push_back(scores[i]);
  std::erase_if(wanted, [&](float score) { return is_filler(problem, score); });
  return wanted;
}

}  // namespace

Recall measure_recall(const KnnProblem& problem, const KnnSearch& search, const MatchTable& found) {
  const std::vector<std::size_t> sample =
      spread_sample(formats::row_count(problem.queries()), recall_sample_size(problem));
  const MatchTable best = search.exact(sample);
  const MatchTable rescored = search.rescore(sample, found);

  std::size_t hits = 0;
  std::size_t possible = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::vector<float> wanted =
        wanted_scores(problem, sample[i], best.ids(i), best.scores(i));
    if (wanted.empty()) continue;
    const auto is_hit = [&](float score) {
      const bool is_distance = problem.similarity == bifold::Similarity::euclidean;
      return (is_distance ? score <= wanted.back() : score >= wanted.back()) &&
             !is_filler(problem, score);
    };
    hits += static_cast<std::size_t>(std::ranges::count_if(rescored.scores(i), is_hit));
    possible += wanted.size();
  }
  const std::size_t ten_thousandths = possible == 0 ? 10'000 : 10'000 * hits / possible;
  return {static_cast<double>(ten_thousandths) / 10'000, sample.size()};
}

}  // namespace cli
