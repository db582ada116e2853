#include "features.hpp"

#include <utility>

#include "feature_readers.hpp"
#include "file_bytes.hpp"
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

}  // namespace formats
