#include "features.hpp"

#include <algorithm>
#include <utility>

#include "feature_readers.hpp"
#include "input_file.hpp"
#include "lines.hpp"

namespace formats {
namespace {

Features decode_features(std::string bytes, std::string_view extension) {
  if (bytes.empty()) refuse("the file is empty");
  if (bytes.starts_with(npy_magic) || extension == ".npy") return read_npy(bytes);
  if (extension == ".fvecs") return read_fvecs(bytes);
  // Data sets are mostly handed out in one of these.
  for (const char* signature : {"\x1F\x8B", "BZh", "\xFD\x37zXZ", "\x28\xB5\x2F\xFD", "PK\3\4"})
    if (bytes.starts_with(signature)) refuse("this is compressed or an archive; unpack it");
  const std::string text = decode_text(std::move(bytes));
  if (text.find('\0') < 64) refuse("this is not text or .npy; end an fvecs file's name in .fvecs");
  return read_libsvm(text);
}

}  // namespace

Features read_features(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    Features features = decode_features(read_file(path), lower_case(path.extension().string()));
    if (row_count(features) == 0) refuse("the file has no rows");
    return features;
  });
}

std::size_t row_count(const Features& features) {
  if (const auto* dense = std::get_if<DenseFeatures>(&features))
    return dense->values.size() / dense->width;
  return std::get<SparseFeatures>(features).offsets.size() - 1;
}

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

}  // namespace formats
