#pragma once

#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace formats {

struct Mesh {
  std::vector<bifold::Point3f> vertices;  ///< Not numbered as in the file; a place may repeat.
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Reads OBJ, PLY or STL, as the extension says. The triangles are in the file's order, with n - 2
/// for a face of n corners. There is at least one, and their coordinates are finite. Throws
/// FileError.
[[nodiscard]] Mesh read_mesh(const std::filesystem::path& path);

}  // namespace formats
