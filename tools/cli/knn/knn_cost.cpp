#include "knn_cost.hpp"

#include <algorithm>

#include "host_features.hpp"

namespace cli {
namespace {

// A pair of rows costs one unit of work for each entry of either, and a few for being ranked.
constexpr std::size_t work_of_ranking = 4;
constexpr std::size_t sample_work = 5'000'000'000;
constexpr std::size_t batch_work = 2'000'000'000;

constexpr std::size_t least_sample = 256;
constexpr std::size_t most_sample = 1000;

std::size_t queries_within(const KnnProblem& problem, std::size_t work) {
  const std::size_t query_entries =
      entry_count(problem.queries()) / formats::row_count(problem.queries());
  return work / (entry_count(problem.data) +
                 (formats::row_count(problem.data) * (query_entries + work_of_ranking)));
}

}  // namespace

std::size_t recall_sample_size(const KnnProblem& problem) {
  return std::min(std::clamp(queries_within(problem, sample_work), least_sample, most_sample),
                  formats::row_count(problem.queries()));
}

std::size_t least_exact_batch(const KnnProblem& problem) {
  return std::max<std::size_t>(queries_within(problem, batch_work), 128);
}

}  // namespace cli
