#include "knn.hpp"

#include <bifold/device.hpp>
#include <bifold/error.hpp>

#include <iostream>

#include "command.hpp"
#include "file_bytes.hpp"
#include "knn_cost.hpp"
#include "knn_problem.hpp"
#include "knn_search.hpp"
#include "lines.hpp"
#include "match_table.hpp"
#include "recall.hpp"

namespace cli {
namespace {

/// Even if no index is built, so that a command is not right for small files alone.
void check_index_options(const KnnProblem& problem, const bifold::LshOptions& options) try {
  static_cast<void>(
      bifold::LshIndex::memory_bytes(problem.family(), formats::row_count(problem.data), options));
} catch (const bifold::InvalidArgument& error) {
  // The message starts with a call that the user never made.
  const std::string message = error.what();
  throw UsageError{"the index's options", message.substr(message.find(' ') + 1)};
}

std::string problem_text(const KnnProblem& problem) {
  const auto counted = [](const formats::Features& features, const char* one, const char* many) {
    const std::size_t count = formats::row_count(features);
    return std::to_string(count) + (count == 1 ? one : many);
  };
  return metric_names.at(static_cast<std::size_t>(problem.similarity)) + std::string{", "} +
         counted(problem.queries(), " query, ", " queries, ") +
         counted(problem.data, " row", " rows");
}

/// As the options that would build it again.
std::string index_text(const bifold::LshAdvice& advice) {
  const auto option = [](const std::string& name, const auto& value) {
    return value ? " --" + name + " " + std::to_string(*value) : "";
  };
  const bifold::LshOptions& index = advice.index;
  return option("tables", index.tables) + option("hashes-per-table", index.hashes_per_table) +
         option("bucket-bits", index.bucket_bits) + option("reservoir-size", index.reservoir_size) +
         option("candidates", advice.candidates);
}

MatchTable search_index(const bifold::LshAdvice& advice, const KnnSearch& search) {
  constexpr std::size_t mebibyte = 1U << 20U;
  const bifold::LshIndex index = search.build_index(advice.index);
  std::cerr << "index:" << index_text(advice) << ", "
            << (index.memory_bytes() + mebibyte - 1) / mebibyte << " MiB\n";
  return search.approximate(index, advice.candidates);
}

void report_recall(const KnnRequest& request, const Recall& recall) {
  std::cerr << "sampled recall: " << formats::number_text(recall.share, 4) << ", on "
            << recall.queries << " queries\n";
  if (static_cast<float>(recall.share) >= request.target_recall) return;
  std::cerr
      << "bifold: warning: the recall is under " << request.target_recall
      << ", so some of the nearest rows are missing; drop the index's options, or use --exact\n";
}

}  // namespace

void run_knn(const KnnRequest& request, std::ostream& out) {
  // A bad file or option is reported at once, and with no device too.
  formats::check_writable(request.table);
  const KnnProblem problem = problem_of(request);
  check_index_options(problem, request.index);

  bifold::Queue queue{bifold::default_device()};
  const KnnSearch search{queue, problem};
  Recall recall;
  const bifold::LshAdvice advice =
      request.exact ? bifold::LshAdvice{.exact = true} : search.advice(request);
  if (advice.exact) {
    std::cerr << "exact search" << (request.exact ? ": " : ", as no index would do better: ")
              << problem_text(problem) << '\n';
    search.exact().write_csv(request.table);
  } else {
    std::cerr << "approximate search: " << problem_text(problem) << '\n';
    const MatchTable found = search_index(advice, search);
    recall = measure_recall(problem, search, found);
    found.write_csv(request.table);
    report_recall(request, recall);
  }
  if (request.recall) out << "recall: " << formats::number_text(recall.share, 4) << '\n';
}

}  // namespace cli
