#include "host_features.hpp"

#include <algorithm>

namespace cli {

using formats::DenseFeatures;
using formats::Features;
using formats::SparseFeatures;

std::size_t entry_count(const Features& features) {
  return std::visit([](const auto& rows) { return rows.values.size(); }, features);
}

Features pick_rows(const Features& features, std::span<const std::size_t> rows) {
  const auto append = [](auto& to, const auto& from, std::size_t first, std::size_t end) {
    to.insert(to.end(), from.data() + first, from.data() + end);
  };
  if (const auto* dense = std::get_if<DenseFeatures>(&features)) {
    DenseFeatures picked{{}, dense->width};
    for (const std::size_t row : rows)
      append(picked.values, dense->values, row * dense->width, (row + 1) * dense->width);
    return picked;
  }
  const auto& sparse = std::get<SparseFeatures>(features);
  SparseFeatures picked;
  for (const std::size_t row : rows) {
    append(picked.columns, sparse.columns, sparse.offsets[row], sparse.offsets[row + 1]);
    append(picked.values, sparse.values, sparse.offsets[row], sparse.offsets[row + 1]);
    picked.offsets.push_back(picked.values.size());
  }
  return picked;
}

SparseFeatures to_sparse(const DenseFeatures& dense) {
  const auto zeros = static_cast<std::size_t>(std::ranges::count(dense.values, 0.0F));
  SparseFeatures sparse;
  sparse.columns.reserve(dense.values.size() - zeros);
  sparse.values.reserve(dense.values.size() - zeros);
  for (std::size_t start = 0; start < dense.values.size(); start += dense.width) {
    for (std::uint32_t column = 0; column < dense.width; ++column) {
      const float value = dense.values[start + column];
      if (value == 0) continue;
      sparse.columns.push_back(column);
      sparse.values.push_back(value);
    }
    sparse.offsets.push_back(sparse.values.size());
  }
  return sparse;
}

DenseFeatures to_dense(const SparseFeatures& sparse, std::size_t width) {
  const std::size_t rows = sparse.offsets.size() - 1;
  DenseFeatures dense{std::vector<float>(rows * width), width};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t entry = sparse.offsets[row]; entry < sparse.offsets[row + 1]; ++entry)
      dense.values[(row * width) + sparse.columns[entry]] = sparse.values[entry];
  }
  return dense;
}

}  // namespace cli
