#include "knn_problem.hpp"

#include <algorithm>
#include <string>
#include <variant>

#include "file_error.hpp"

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
    features = formats::to_sparse(*dense);
}

}  // namespace

KnnProblem problem_of(const KnnRequest& request) {
  using enum bifold::Similarity;
  KnnProblem problem;
  problem.data = formats::read_features(request.data);
  if (!request.queries.empty()) problem.own_queries = formats::read_features(request.queries);
  check_alike(request, problem);

  const bool is_dense = std::holds_alternative<formats::DenseFeatures>(problem.data);
  problem.similarity = request.similarity.value_or(is_dense ? cosine : jaccard);
  if (problem.similarity == jaccard) {
    make_sparse(problem.data);
    if (problem.own_queries) make_sparse(*problem.own_queries);
  }
  problem.k = std::min(request.k, formats::row_count(problem.data));
  return problem;
}

}  // namespace cli
