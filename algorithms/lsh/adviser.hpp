#pragma once

// Chooses an index's settings by trial. The sample's exact matches tell how often a near row's hash
// agrees with its query's, and so how many hashes a table can bear. How crowded the buckets are,
// and how many other rows outrank the near ones, only an index of all the data can tell. So indices
// of rising cost are built, and each is given the fewest candidates that reach the aim.

#include <limits>
#include <optional>
#include <vector>

#include "algorithms/lsh/index.hpp"
#include "algorithms/lsh/sample.hpp"

namespace bifold::detail {

inline LshFamily family_of(Similarity similarity) {
  return similarity == Similarity::jaccard ? LshFamily::minhash : LshFamily::projections;
}

/// An index that has been tried.
struct Trial {
  LshSettings settings;
  std::size_t places = 0;
  RecallEstimate recall = {};
  double cost = std::numeric_limits<double>::infinity();  ///< Finite if it reaches the aim.
};

/// Its calls wait, and need default arithmetic. All that it is given must outlive it.
class Adviser {
 public:
  Adviser(const Checks& check, Queue& queue, const SearchProblem& problem, const Scorer& scorer,
          const LshAdviceOptions& options);

  /// Nothing if `allows_exact`, and no index beats the exact search.
  std::optional<Trial> choose(bool allows_exact);

  /// Builds it, unless it was the last to be tried.
  const LshState& index_for(const LshSettings& settings);

 private:
  /// Such a row has no projections, so no index holds it, yet by distance it has neighbours.
  [[nodiscard]] bool has_rows_at_the_origin() const;

  /// The settings for each effort that is within the limits, with the user's options kept.
  [[nodiscard]] std::vector<LshSettings> ladder() const;
  [[nodiscard]] LshOptions options_for(unsigned tables, unsigned reservoir_size) const;
  [[nodiscard]] double cost_of(const LshSettings& settings, std::size_t places) const;

  /// The numbers of candidates to try, in rising order.
  [[nodiscard]] std::vector<std::size_t> places_to_try(const LshSettings& settings,
                                                       double to_beat) const;
  Trial try_index(const LshSettings& settings, double to_beat);

  const Checks* check_;
  Queue* queue_;
  const SearchProblem* problem_;
  const Scorer* scorer_;
  const LshAdviceOptions* options_;
  QuerySample sample_;
  std::optional<LshState> index_;
};

}  // namespace bifold::detail
