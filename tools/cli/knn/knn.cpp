#include "knn.hpp"

#include <bifold/device.hpp>
#include <bifold/error.hpp>

#include <iostream>

#include "command.hpp"
#include "knn_cost.hpp"
#include "knn_problem.hpp"
#include "knn_search.hpp"
#include "lines.hpp"
#include "match_table.hpp"
#include "output_file.hpp"
#include "recall.hpp"

namespace cli {
namespace {

constexpr double good_recall = 0.9;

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
  return (problem.similarity == bifold::Similarity::jaccard ? "jaccard, " : "cosine, ") +
         counted(problem.queries(), " query, ", " queries, ") +
         counted(problem.data, " row", " rows");
}

/// As the options that would build it again.
std::string index_text(const bifold::LshOptions& options) {
  return "--tables " + std::to_string(options.tables.value_or(0)) + " --hashes-per-table " +
         std::to_string(options.hashes_per_table.value_or(0)) + " --bucket-bits " +
         std::to_string(options.bucket_bits.value_or(0)) + " --reservoir-size " +
         std::to_string(options.reservoir_size.value_or(0));
}

MatchTable search_index(const KnnRequest& request, const KnnSearch& search) {
  constexpr std::size_t mebibyte = 1U << 20U;
  const bifold::LshIndex index = search.build_index(request.index);
  std::cerr << "index: " << index_text(index.options()) << ", "
            << (index.memory_bytes() + mebibyte - 1) / mebibyte << " MiB\n";
  return search.approximate(index, request);
}

void report_recall(const KnnRequest& request, const Recall& recall) {
  std::cerr << "sampled recall: " << formats::number_text(recall.share, 4) << ", on "
            << recall.queries << " queries\n";
  if (recall.share >= good_recall) return;
  std::cerr << "bifold: warning: the recall is under " << formats::number_text(good_recall, 1)
            << ", so many of the nearest rows are missing; "
            << (request.counts_only ? "drop --no-rerank" : "raise --candidates and --tables")
            << ", or use --exact\n";
}

}  // namespace

void run_knn(const KnnRequest& request, std::ostream& out) {
  // A bad file or option is reported at once, and with no device too.
  formats::check_writable(request.table);
  const KnnProblem problem = problem_of(request);
  check_index_options(problem, request.index);
  const bool wants_index = request.approximate || request.counts_only;

  bifold::Queue queue{bifold::default_device()};
  const KnnSearch search{queue, problem};
  Recall recall;
  if (request.exact || (!wants_index && exact_is_cheap(problem))) {
    std::cerr << "exact search" << (request.exact ? ": " : ", as that is cheap: ")
              << problem_text(problem) << '\n';
    search.exact().write_csv(request.table);
  } else {
    std::cerr << "approximate search: " << problem_text(problem) << '\n';
    const MatchTable found = search_index(request, search);
    recall = measure_recall(problem, search, found);
    found.write_csv(request.table);
    report_recall(request, recall);
  }
  if (request.recall) out << "recall: " << formats::number_text(recall.share, 4) << '\n';
}

}  // namespace cli
