#pragma once

#include <cstddef>

#include "knn_problem.hpp"
#include "knn_search.hpp"
#include "match_table.hpp"

namespace cli {

struct Recall {
  double share = 1;         ///< Rounded down to four decimals.
  std::size_t queries = 0;  ///< In the sample.
};

/// The share of the exact matches that `found` has, on a sample that is the same each time. A row
/// that ties with the last of them is a hit. Rows of similarity 0 count on neither side: they have
/// nothing in common with the query, and only fill its list.
[[nodiscard]] Recall measure_recall(const KnnProblem& problem, const KnnSearch& search,
                                    const MatchTable& found);

}  // namespace cli
