#pragma once

#include <bifold/lsh.hpp>
#include <bifold/queue.hpp>
#include <bifold/similarity.hpp>

#include <cstddef>
#include <optional>
#include <span>

#include "knn.hpp"
#include "knn_problem.hpp"
#include "match_table.hpp"

namespace cli {

/// Holds a problem's rows on the device, and searches them in batches, showing its progress.
class KnnSearch {
 public:
  /// The queue and the problem must outlive it.
  KnnSearch(bifold::Queue& queue, const KnnProblem& problem);

  [[nodiscard]] bifold::LshAdvice advice(const KnnRequest& request) const;

  [[nodiscard]] MatchTable exact() const;

  [[nodiscard]] bifold::LshIndex build_index(const bifold::LshOptions& options) const;

  /// With no `candidates`, nothing is re-ranked.
  [[nodiscard]] MatchTable approximate(const bifold::LshIndex& index,
                                       std::optional<std::size_t> candidates) const;

  /// The exact matches of some queries. In a graph each has one more, which may be itself.
  [[nodiscard]] MatchTable exact(std::span<const std::size_t> sample) const;

  /// What those queries have found, by exact similarity.
  [[nodiscard]] MatchTable rescore(std::span<const std::size_t> sample,
                                   const MatchTable& found) const;

 private:
  [[nodiscard]] bifold::FeatureRows upload_sample(std::span<const std::size_t> sample) const;
  [[nodiscard]] std::optional<std::size_t> id_of_query(std::size_t query) const;

  bifold::Queue& queue_;
  const KnnProblem& problem_;
  bifold::FeatureRows data_;
  bifold::FeatureRows queries_;
};

}  // namespace cli
