#pragma once

// How much exact searching to do at a time. Only the rows count, so that every device samples
// alike.

#include <cstddef>

#include "knn_problem.hpp"

namespace cli {

/// How many queries the recall is measured on.
[[nodiscard]] std::size_t recall_sample_size(const KnnProblem& problem);

/// The fewest queries that are worth a call of their own.
[[nodiscard]] std::size_t least_exact_batch(const KnnProblem& problem);

}  // namespace cli
