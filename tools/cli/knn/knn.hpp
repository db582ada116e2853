#pragma once

#include <bifold/lsh.hpp>
#include <bifold/similarity.hpp>

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>

namespace cli {

/// At most one of `exact` and `approximate` is set.
struct KnnRequest {
  std::string data;
  std::string queries;  ///< If empty, the data's rows are the queries, and none matches itself.
  std::string table;
  std::size_t k = 0;
  std::optional<bifold::Similarity> similarity;
  bool exact = false;
  bool approximate = false;
  bool counts_only = false;  ///< No re-ranking, and so no exact search.
  bool recall = false;
  float target_recall = bifold::LshAdviceOptions{}.recall;
  std::optional<std::size_t> candidates;
  bifold::LshOptions index;
};

/// Prints the recall to `out` if asked to, and all else to the standard error. Throws UsageError
/// for options that are each in range, but that make no index together.
void run_knn(const KnnRequest& request, std::ostream& out);

}  // namespace cli
