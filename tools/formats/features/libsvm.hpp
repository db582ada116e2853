#pragma once

#include "features.hpp"

namespace formats {

/// Takes the whole of a file, and throws Refusal.
[[nodiscard]] SparseFeatures read_libsvm(std::string_view text);

}  // namespace formats
