#include "knn_problem.hpp"

#include <algorithm>
#include <string>
#include <variant>

#include "file_error.hpp"
#include "host_features.hpp"

namespace cli {
namespace {

void check_alike(const KnnRequest& request, const KnnProblem& problem) {
  const auto* data = std::get_if<formats::DenseFeatures>(&problem.data);
  const auto* queries = std::get_if<formats::DenseFeatures>(&problem.queries());
  // To convert one would be to guess which index the first column has.
  if ((data == nullptr) != (queries == nullptr))
    throw formats::FileError{request.queries,
                             std::string{"its rows are "} + (queries ? "dense" : "sparse") +
                                 ", unlike those of " + request.data +
                                 "; save both as libsvm text, or both as .npy or fvecs"};
  if (data != nullptr && data->width != queries->width)
    throw formats::FileError{request.queries, "its rows have " + std::to_string(queries->width) +
                                                  " values, but those of " + request.data +
                                                  " have " + std::to_string(data->width)};
}

void make_sparse(formats::Features& features) {
  if (const auto* dense = std::get_if<formats::DenseFeatures>(&features))
    features = to_sparse(*dense);
}

/// Sets have no values, so only a file that lists nothing but ones is taken for sets.
bool holds_sets(const formats::Features& features) {
  const auto* sparse = std::get_if<formats::SparseFeatures>(&features);
  return sparse != nullptr && std::ranges::all_of(sparse->values, [](float x) { return x == 1; });
}

std::size_t width_of(const formats::Features& features) {
  const std::vector<std::uint32_t>& columns = std::get<formats::SparseFeatures>(features).columns;
  return std::size_t{1} + (columns.empty() ? 0 : std::ranges::max(columns));
}

void make_dense(formats::Features& features, std::size_t width, const std::string& path) {
  constexpr std::size_t most_values = std::size_t{1} << 28U;
  const std::size_t rows = formats::row_count(features);
  if (width > most_values / rows) {
    throw formats::FileError{path, "for --metric euclidean its rows are made dense, but with " +
                                       std::to_string(width) +
                                       " columns they would pass 2^28 values; use --metric cosine"};
  }
  features = to_dense(std::get<formats::SparseFeatures>(features), width);
}

}  // namespace

KnnProblem problem_of(const KnnRequest& request) {
  using enum bifold::Similarity;
  KnnProblem problem;
  problem.data = formats::read_features(request.data);
  if (!request.queries.empty()) problem.own_queries = formats::read_features(request.queries);
  check_alike(request, problem);

  const bool are_sets = holds_sets(problem.data) && holds_sets(problem.queries());
  problem.similarity = request.similarity.value_or(are_sets ? jaccard : cosine);
  if (problem.similarity == euclidean &&
      std::holds_alternative<formats::SparseFeatures>(problem.data)) {
    const std::size_t width = std::max(width_of(problem.data), width_of(problem.queries()));
    make_dense(problem.data, width, request.data);
    if (problem.own_queries) make_dense(*problem.own_queries, width, request.queries);
  }
  if (problem.similarity == jaccard) {
    make_sparse(problem.data);
    if (problem.own_queries) make_sparse(*problem.own_queries);
  }
  problem.k = std::min(request.k, formats::row_count(problem.data));
  return problem;
}

}  // namespace cli
