#pragma once

#include <bifold/lsh.hpp>
#include <bifold/similarity.hpp>

#include <array>
#include <cstddef>
#include <optional>

#include "features.hpp"
#include "knn.hpp"

namespace cli {

/// Both sides are sparse, or both are dense and as wide. Neither is empty.
struct KnnProblem {
  formats::Features data;
  std::optional<formats::Features> own_queries;  ///< None for the graph of the data.
  bifold::Similarity similarity = bifold::Similarity::jaccard;
  std::size_t k = 0;  ///< No more than there are rows.

  [[nodiscard]] bool is_graph() const { return !own_queries; }
  [[nodiscard]] const formats::Features& queries() const {
    return own_queries ? *own_queries : data;
  }
  [[nodiscard]] bifold::LshFamily family() const {
    return similarity == bifold::Similarity::jaccard ? bifold::LshFamily::minhash
                                                     : bifold::LshFamily::projections;
  }
};

/// As `--metric` spells them, in the order of bifold::Similarity.
inline constexpr std::array metric_names{"jaccard", "cosine", "euclidean"};

/// Reads the request's files. Throws FileError.
[[nodiscard]] KnnProblem problem_of(const KnnRequest& request);

}  // namespace cli
