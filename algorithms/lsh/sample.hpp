#pragma once

#include <vector>

#include "algorithms/lsh/cost_model.hpp"
#include "algorithms/similarity/scorer.hpp"

namespace bifold::detail {

/// A search for which an index is to be chosen. Its arguments have been checked.
struct SearchProblem {
  Similarity similarity = Similarity::jaccard;
  Features data;
  Features queries;
  bool is_graph = false;  ///< Whether the queries are the data, and none matches itself.
  std::size_t k = 0;
};

struct RecallEstimate {
  double mean = 0;
  double least = 0;  ///< What the recall of all the queries is very unlikely to be below.
};

/// Some of the queries, always the same, with their exact matches. Its calls wait.
///
/// Recall is the share of those matches that a search finds. A row that ties with the last of them
/// is a hit. Rows of similarity 0 count on neither side, as they only fill a list.
class QuerySample {
 public:
  QuerySample(const Checks& check, Queue& queue, const SearchProblem& problem,
              const Scorer& scorer);

  [[nodiscard]] const Features& rows() const noexcept { return rows_; }
  [[nodiscard]] const SearchSize& size() const noexcept { return size_; }

  /// What to ask for in place of `places`. In a graph the sample's queries also find themselves.
  [[nodiscard]] std::size_t with_own_row(std::size_t places) const noexcept;

  /// Of matches with exact scores, and `with_own_row(k)` places.
  [[nodiscard]] RecallEstimate recall_of(const Matches& matches) const;

  /// For exact matches, the probability that one hash agrees with the query's.
  [[nodiscard]] const std::vector<double>& agreements() const noexcept { return agreements_; }

 private:
  /// Each query's scores, the best first and higher for better, without those that do not count.
  [[nodiscard]] std::vector<std::vector<float>> scores_in(const Matches& matches) const;

  void measure_agreements(const Checks& check, const Matches& exact);
  void measure_shared_columns(const Checks& check);

  Queue* queue_;
  const SearchProblem* problem_;
  std::vector<u64> picked_;
  Features rows_;
  SearchSize size_;
  std::vector<std::vector<float>> wanted_;
  std::vector<double> agreements_;
};

}  // namespace bifold::detail
