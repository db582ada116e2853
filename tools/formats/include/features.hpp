#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <variant>
#include <vector>

namespace formats {

/// Row `i` is the entries from `offsets[i]` up to `offsets[i + 1]`.
struct SparseFeatures {
  std::vector<std::uint64_t> offsets = {0};
  std::vector<std::uint32_t> columns = {};  ///< Ascending within a row, with no repeats.
  std::vector<float> values = {};           ///< None is zero.
};

/// One row after another.
struct DenseFeatures {
  std::vector<float> values;
  std::size_t width = 1;
};

using Features = std::variant<SparseFeatures, DenseFeatures>;

/// Reads libsvm text, which is sparse, or a .npy or fvecs file, which is dense. There is at least
/// one row, and every value is finite. Throws FileError.
[[nodiscard]] Features read_features(const std::filesystem::path& path);

/// Writes rows of `width` values as a 2-D array, as `write_file` does. Throws FileError.
void write_npy(const std::filesystem::path& path, std::span<const std::uint32_t> values,
               std::size_t width);

/// The same for a 3-D array, whose last index varies fastest.
void write_npy(const std::filesystem::path& path, std::span<const float> values,
               const std::array<std::size_t, 3>& shape);

[[nodiscard]] std::size_t row_count(const Features& features);

}  // namespace formats
