#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace formats {

/// The numbers of a table, row after row. With 3 `columns` they are a point's x, y and z, and with
/// 6 a ray's origin and then its direction. A header may name them in another order, and among
/// other columns. Throws FileError.
[[nodiscard]] std::vector<double> read_rows(const std::filesystem::path& path, std::size_t columns);

}  // namespace formats
