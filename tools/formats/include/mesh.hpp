#pragma once

#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace formats {

using Point3d = std::array<double, 3>;
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  /// Relative to `origin`, and not numbered as in the file. Each is in a triangle.
  std::vector<bifold::Point3f> vertices;
  std::vector<Triangle> triangles;
  Point3d low{};  ///< The bounds, in the file's coordinates.
  Point3d high{};
  Point3d origin{};  ///< Zero, except on an axis where the mesh is far from zero for its size.

  /// A point of the file's coordinates, in those of `vertices`.
  [[nodiscard]] bifold::Point3f relative(const Point3d& point) const {
    const auto along = [&](std::size_t i) { return static_cast<float>(point[i] - origin[i]); };
    return {along(0), along(1), along(2)};
  }
};

/// Reads OBJ, PLY or STL, as the extension says. The triangles are in the file's order, with n - 2
/// for a face of n corners. There is at least one, and their coordinates are finite. Throws
/// FileError.
[[nodiscard]] Mesh read_mesh(const std::filesystem::path& path);

}  // namespace formats
