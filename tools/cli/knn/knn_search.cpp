#include "knn_search.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "common/progress.hpp"
#include "device_features.hpp"
#include "host_features.hpp"
#include "knn_cost.hpp"

namespace cli {
namespace {

constexpr std::size_t least_index_batch = 8192;

/// A fiftieth at a time, where that keeps a device busy and its results fit.
std::size_t batch_size(std::size_t rows, std::size_t least, std::size_t results_a_row) {
  constexpr std::size_t most_results = 1U << 24U;
  return std::min(std::max((rows + 49) / 50, least), most_results / results_a_row);
}

/// `work` gets the first row and the count of each batch, and must wait for it.
void in_batches(std::size_t rows, std::size_t size, const std::string& what,
                const std::function<void(std::size_t, std::size_t)>& work) {
  Progress progress;
  for (std::size_t done = 0; done < rows;) {
    const std::size_t count = std::min(size, rows - done);
    work(done, count);
    done += count;
    progress.show(static_cast<double>(done) / static_cast<double>(rows),
                  std::to_string(done) + " of " + std::to_string(rows) + ' ' + what);
  }
}

}  // namespace

KnnSearch::KnnSearch(bifold::Queue& queue, const KnnProblem& problem)
    : queue_{queue},
      problem_{problem},
      data_{upload_features(queue, problem.data, problem.similarity)},
      queries_{problem.is_graph() ? data_
                                  : upload_features(queue, problem.queries(), problem.similarity)} {
}

bifold::LshAdvice KnnSearch::advice(const KnnRequest& request) const {
  return bifold::advise_lsh(
      queue_, problem_.similarity, data_, problem_.k,
      {.queries = problem_.is_graph() ? std::nullopt : std::optional{queries_},
       .recall = request.target_recall,
       .index = request.index,
       .rerank = !request.counts_only,
       .candidates = request.candidates,
       .allow_exact = !request.approximate});
}

MatchTable KnnSearch::exact() const {
  const std::size_t queries = formats::row_count(problem_.queries());
  MatchTable table{queries, problem_.k};
  in_batches(queries, batch_size(queries, least_exact_batch(problem_), problem_.k),
             "queries answered", [&](std::size_t first, std::size_t count) {
               table.fill(queue_, first,
                          bifold::exact_knn(queue_, problem_.similarity, data_,
                                            part_of(queries_, first, count), problem_.k,
                                            {.first_id = id_of_query(first)}));
             });
  return table;
}

bifold::LshIndex KnnSearch::build_index(const bifold::LshOptions& options) const {
  const std::size_t rows = formats::row_count(problem_.data);
  bifold::LshIndex index{queue_, problem_.family(), rows, options};
  in_batches(rows, batch_size(rows, least_index_batch, 1), "rows indexed",
             [&](std::size_t first, std::size_t count) {
               index.add(queue_, part_of(data_, first, count));
               queue_.finish();
             });
  return index;
}

MatchTable KnnSearch::approximate(const bifold::LshIndex& index,
                                  std::optional<std::size_t> candidates) const {
  const std::size_t queries = formats::row_count(problem_.queries());
  bifold::LshQueryOptions options{.candidates = candidates};
  if (candidates) {
    options.rerank = data_;
    options.similarity = problem_.similarity;
  }
  MatchTable table{queries, problem_.k};
  in_batches(queries, batch_size(queries, least_index_batch, problem_.k), "queries answered",
             [&](std::size_t first, std::size_t count) {
               options.first_id = id_of_query(first);
               table.fill(
                   queue_, first,
                   index.query(queue_, part_of(queries_, first, count), problem_.k, options));
             });
  return table;
}

MatchTable KnnSearch::exact(std::span<const std::size_t> sample) const {
  const std::size_t k = problem_.k + (problem_.is_graph() ? 1 : 0);
  MatchTable table{sample.size(), k};
  in_batches(sample.size(), batch_size(sample.size(), least_exact_batch(problem_), k),
             "queries checked", [&](std::size_t first, std::size_t count) {
               table.fill(queue_, first,
                          bifold::exact_knn(queue_, problem_.similarity, data_,
                                            upload_sample(sample.subspan(first, count)), k));
             });
  return table;
}

MatchTable KnnSearch::rescore(std::span<const std::size_t> sample, const MatchTable& found) const {
  MatchTable table{sample.size(), problem_.k};
  table.fill(queue_, 0,
             bifold::rerank(queue_, problem_.similarity, data_, upload_sample(sample),
                            found.upload(queue_, sample), problem_.k));
  return table;
}

bifold::FeatureRows KnnSearch::upload_sample(std::span<const std::size_t> sample) const {
  return upload_features(queue_, pick_rows(problem_.queries(), sample), problem_.similarity);
}

std::optional<std::size_t> KnnSearch::id_of_query(std::size_t query) const {
  return problem_.is_graph() ? std::optional{query} : std::nullopt;
}

}  // namespace cli
