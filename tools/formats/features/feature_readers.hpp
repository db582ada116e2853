#pragma once

#include <cmath>
#include <string_view>

#include "features.hpp"
#include "file_error.hpp"

namespace formats {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Each takes the whole of a file, and throws Refusal.
[[nodiscard]] SparseFeatures read_libsvm(std::string_view text);
[[nodiscard]] DenseFeatures read_fvecs(std::string_view bytes);
[[nodiscard]] DenseFeatures read_npy(std::string_view bytes);

/// The nearest float, which must be finite.
[[nodiscard]] float cell_value(std::size_t row, std::size_t column, auto value) {
  const auto nearest = static_cast<float>(value);
  if (!std::isfinite(nearest))
    refuse("the value in row ", row, ", column ", column,
           std::isfinite(value) ? " is too large for a float" : " is not finite");
  return nearest;
}

}  // namespace formats
