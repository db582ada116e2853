#pragma once

#include <span>
#include <string>

#include "mesh.hpp"

namespace formats {

/// What a reader finds in a file, not yet checked. In a binary file every line is 0.
struct Polygons {
  struct Face {
    std::size_t end;  ///< Of its corners, which start where those of the face before end.
    std::size_t line;
  };

  std::vector<Point3d> vertices;
  std::vector<std::int64_t> corners;  ///< As the file numbers its vertices.
  std::vector<Face> faces;
  std::int64_t first_index = 0;

  void end_face(std::size_t line) { faces.push_back({corners.size(), line}); }
};

/// Each takes the whole of a file, and throws Refusal.
[[nodiscard]] Polygons read_obj(std::string_view text);
[[nodiscard]] Polygons read_ply(std::string_view text);
[[nodiscard]] Polygons read_stl(std::string bytes);

/// Adds the n - 2 triangles that cover just the face of n `corners`, and turn as it does. It may
/// touch itself, as where a bridge leads to a hole, and need not be flat. Throws Refusal for one of
/// five or more corners that crosses itself.
void triangulate(std::span<const Point3d> vertices, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& triangles);

}  // namespace formats
