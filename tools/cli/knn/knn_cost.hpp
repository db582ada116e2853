#pragma once

// What exact searches cost. Only the rows count, so that every device chooses alike.

#include <cstddef>

#include "knn_problem.hpp"

namespace cli {

/// Whether it takes a few seconds on two CPU cores, or no longer than measuring a recall would.
[[nodiscard]] bool exact_is_cheap(const KnnProblem& problem);

/// How many queries the recall is measured on.
[[nodiscard]] std::size_t recall_sample_size(const KnnProblem& problem);

/// The fewest queries that are worth a call of their own.
[[nodiscard]] std::size_t least_exact_batch(const KnnProblem& problem);

}  // namespace cli
