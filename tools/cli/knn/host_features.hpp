#pragma once

// Picking and converting rows of features on the host.

#include <cstddef>
#include <span>

#include "features.hpp"

namespace cli {

[[nodiscard]] std::size_t entry_count(const formats::Features& features);

/// Those rows, in that order.
[[nodiscard]] formats::Features pick_rows(const formats::Features& features,
                                          std::span<const std::size_t> rows);

/// The entries that are not zero. The width must be below 2^32.
[[nodiscard]] formats::SparseFeatures to_sparse(const formats::DenseFeatures& dense);

/// All the columns must be below `width`.
[[nodiscard]] formats::DenseFeatures to_dense(const formats::SparseFeatures& sparse,
                                              std::size_t width);

}  // namespace cli
