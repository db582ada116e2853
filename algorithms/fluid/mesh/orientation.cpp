#include "algorithms/fluid/mesh/orientation.hpp"

#include <cstddef>
#include <limits>
#include <utility>

#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

constexpr std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();

/// The triangle across an edge, and whether the two run along that edge the same way.
struct Across {
  std::uint32_t triangle = unreached;
  bool disagrees = false;
};

/// Three for each triangle.
std::vector<Across> triangles_across(std::span<const Point3f> vertices,
                                     std::span<const FluidTriangle> triangles) {
  std::vector<Across> across(3 * triangles.size());
  for_each_edge(half_edges_of(vertices, triangles), [&](std::span<const HalfEdge> sides) {
    if (sides.size() != 2) return;
    const bool disagree = sides[0].ascends == sides[1].ascends;
    across[sides[0].slot] = {sides[1].triangle(), disagree};
    across[sides[1].slot] = {sides[0].triangle(), disagree};
  });
  return across;
}

}  // namespace

vec3d normal_of(std::span<const Point3f> vertices, const FluidTriangle& triangle) {
  const vec3d first = in_double(vertices[triangle[0]]);
  return cross(in_double(vertices[triangle[1]]) - first, in_double(vertices[triangle[2]]) - first);
}

OrientedParts oriented_parts(std::span<const Point3f> vertices,
                             std::span<const FluidTriangle> triangles) {
  const std::vector<Across> across = triangles_across(vertices, triangles);
  OrientedParts mesh{{triangles.begin(), triangles.end()},
                     std::vector(triangles.size(), unreached)};
  std::vector<Across> part;  // Here `disagrees` is with the part's first triangle.
  for (std::uint32_t seed = 0; seed < triangles.size(); ++seed) {
    if (mesh.part_of[seed] != unreached) continue;
    mesh.part_of[seed] = mesh.parts;
    part.assign(1, {seed, false});
    double agreeing_area = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      const auto [triangle, disagrees] = part[i];
      agreeing_area += (disagrees ? -1 : 1) * length(normal_of(vertices, triangles[triangle]));
      for (const Across& next : std::span{across}.subspan(std::size_t{3} * triangle, 3)) {
        if (next.triangle == unreached || mesh.part_of[next.triangle] != unreached) continue;
        mesh.part_of[next.triangle] = mesh.parts;
        part.push_back({next.triangle, next.disagrees != disagrees});
      }
    }
    for (const auto& [triangle, disagrees] : part) {
      if (disagrees == (agreeing_area >= 0))
        std::swap(mesh.triangles[triangle][1], mesh.triangles[triangle][2]);
    }
    ++mesh.parts;
  }
  return mesh;
}

}  // namespace bifold::detail
