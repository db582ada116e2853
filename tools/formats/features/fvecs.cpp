#include "binary_number.hpp"
#include "feature_readers.hpp"

namespace formats {

DenseFeatures read_fvecs(std::string_view bytes) {
  constexpr std::size_t word = 4;
  DenseFeatures rows;
  rows.values.reserve(bytes.size() / word);
  for (std::size_t row = 0; !bytes.empty(); ++row, bytes.remove_prefix(word * (1 + rows.width))) {
    if (bytes.size() < word) refuse("the file ends in row ", row);
    const auto claimed = load_number<std::int32_t>(bytes.data());
    if (claimed <= 0) refuse("row ", row, " claims ", claimed, " values");
    if (row == 0) rows.width = static_cast<std::size_t>(claimed);
    if (std::cmp_not_equal(claimed, rows.width))
      refuse("row ", row, " claims ", claimed, " values, but row 0 has ", rows.width);
    if (const std::size_t held = (bytes.size() / word) - 1; held < rows.width)
      refuse("row ", row, " claims ", claimed, " values, but the file ends after ", held);
    for (std::size_t i = 0; i < rows.width; ++i)
      rows.values.push_back(cell_value(row, i, load_number<float>(&bytes[word * (1 + i)])));
  }
  return rows;
}

}  // namespace formats
