#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace formats {

/// The numbers of a text file with `columns` of them on each line, row after row. Blanks, commas or
/// semicolons part them. A first line with no number in it is a header, and is refused if it
/// has x, y and z in another order. Otherwise as `Lines`. Throws FileError.
[[nodiscard]] std::vector<float> read_rows(const std::filesystem::path& path, std::size_t columns);

}  // namespace formats
