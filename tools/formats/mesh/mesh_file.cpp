#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "file_bytes.hpp"
#include "lines.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

constexpr std::uint32_t no_vertex = std::numeric_limits<std::uint32_t>::max();

Polygons read_polygons(std::string bytes, std::string_view extension) {
  if (bytes.empty()) refuse("the file is empty");
  if (extension == ".obj") return read_obj(decode_text(std::move(bytes)));
  if (extension == ".ply") return read_ply(decode_text(std::move(bytes)));
  if (extension == ".stl") return read_stl(std::move(bytes));
  refuse("a mesh's name must end in .obj, .ply or .stl");
}

/// The place in `file.vertices` of what a face calls `index`.
std::uint32_t checked_vertex(const Polygons& file, std::int64_t index) {
  if (index < file.first_index || index - file.first_index >= std::ssize(file.vertices))
    refuse("there is no vertex ", index, "; the file has ", file.vertices.size(),
           file.first_index == 0 ? ", from 0" : "");
  const auto vertex = static_cast<std::uint32_t>(index - file.first_index);
  // Scanners write nan for a missed sample, so it is a fault only in a face.
  for (const double coordinate : file.vertices[vertex])
    if (!std::isfinite(static_cast<float>(coordinate)))
      refuse("a coordinate of vertex ", index, " is not finite, or is too large for a float");
  return vertex;
}

/// Their corners are places in `file.vertices`.
std::vector<Triangle> triangles_of(const Polygons& file, const std::filesystem::path& path) {
  if (file.vertices.size() > no_vertex) refuse("the file has 2^32 vertices or more");
  std::vector<Triangle> triangles;
  triangles.reserve(file.corners.size() - std::min(file.corners.size(), 2 * file.faces.size()));
  std::vector<std::uint32_t> corners;
  std::vector<std::size_t> short_lines;
  for (std::size_t face = 0, corner = 0; face < file.faces.size(); ++face) {
    const auto [end, line] = file.faces[face];
    try {
      for (corners.clear(); corner < end; ++corner)
        corners.push_back(checked_vertex(file, file.corners[corner]));
      triangulate(file.vertices, corners, triangles);
    } catch (const Refusal& refusal) {
      if (line == 0) refuse("face ", face, ": ", refusal.what());
      refuse_line(line, refusal.what());
    }
    if (corners.size() < 3) short_lines.push_back(line);
  }
  if (triangles.empty()) refuse("the file has no triangles");
  if (const std::size_t count = short_lines.size())
    warn({path, message("faces of under 3 corners are passed over: ", count), short_lines[0]});
  return triangles;
}

Mesh mesh_of(std::span<const Point3d> vertices, std::vector<Triangle> triangles) {
  std::vector<std::uint32_t> number_of(vertices.size(), no_vertex);
  std::vector<Point3d> used;
  used.reserve(vertices.size());
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) {
      if (number_of[vertex] == no_vertex) {
        number_of[vertex] = static_cast<std::uint32_t>(used.size());
        used.push_back(vertices[vertex]);
      }
      vertex = number_of[vertex];
    }
  }
  Mesh mesh{{}, std::move(triangles)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::ranges::minmax(used, {}, [&](auto& p) { return p[axis]; });
    const double low = mesh.low[axis] = least[axis];
    const double high = mesh.high[axis] = most[axis];
    // Within a factor of two a difference is exact (Sterbenz), so a file's floats lose nothing.
    if (low > 0 && high <= 2 * low) mesh.origin[axis] = low;
    if (high < 0 && low >= 2 * high) mesh.origin[axis] = high;
  }
  mesh.vertices.reserve(used.size());
  for (const Point3d& point : used) mesh.vertices.push_back(mesh.relative(point));
  return mesh;
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const Polygons file = read_polygons(read_file(path), lower_case(path.extension().string()));
    return mesh_of(file.vertices, triangles_of(file, path));
  });
}

}  // namespace formats
