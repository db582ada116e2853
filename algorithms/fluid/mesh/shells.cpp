#include "algorithms/fluid/mesh/shells.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <numbers>
#include <sstream>
#include <utility>

#include "algorithms/fluid/mesh/orientation.hpp"
#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

/// How many more of an edge's triangles run one way than the other.
int imbalance(std::span<const HalfEdge> sides) {
  int sum = 0;
  for (const HalfEdge& side : sides) sum += side.ascends ? 1 : -1;
  return sum;
}

// Solids that share a face fall into parts which are not closed, so those are taken together.
Shells closed_parts(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles) {
  const OrientedParts mesh = oriented_parts(vertices, triangles);
  const auto part_of = [&](const HalfEdge& side) { return mesh.part_of[side.triangle()]; };
  std::vector<bool> is_open(mesh.parts);
  std::size_t open_edges = 0;
  Point3f example{};
  std::vector<HalfEdge> by_part;
  for_each_edge(half_edges_of(vertices, mesh.triangles), [&](std::span<const HalfEdge> sides) {
    if (imbalance(sides) != 0 && open_edges++ == 0) example = vertices[sides[0].ends.first];
    by_part.assign(sides.begin(), sides.end());
    std::ranges::sort(by_part, {}, part_of);
    for (std::span<const HalfEdge> rest = by_part; !rest.empty();) {
      const std::span<const HalfEdge> own =
          std::ranges::equal_range(rest, part_of(rest[0]), {}, part_of);
      if (imbalance(own) != 0) is_open[part_of(own[0])] = true;
      rest = rest.subspan(own.size());
    }
  });
  if (open_edges != 0) {
    std::ostringstream flaw;
    flaw.imbue(std::locale::classic());
    flaw << "the mesh is not closed: " << open_edges << " edges lack a triangle, one of them at ("
         << example.x << ", " << example.y << ", " << example.z << ")";
    return {{}, flaw.str()};
  }
  Shells shells{std::vector<Shell>(mesh.parts + 1)};
  for (std::size_t i = 0; i < triangles.size(); ++i)
    shells.closed[is_open[mesh.part_of[i]] ? mesh.parts : mesh.part_of[i]].triangles.push_back(
        mesh.triangles[i]);
  std::erase_if(shells.closed, [](const Shell& shell) { return shell.triangles.empty(); });
  return shells;
}

// By the winding number, from the solid angles of van Oosterom and Strackee (1983). It is far from
// the threshold, so the bits of atan2 do not matter.
bool encloses(std::span<const Point3f> vertices, std::span<const FluidTriangle> shell,
              const Point3f& point) {
  double half_angles = 0;
  for (const FluidTriangle& triangle : shell) {
    const auto towards = [&](std::uint32_t corner) {
      return normalize(in_double(vertices[corner]) - in_double(point));
    };
    const vec3d a = towards(triangle[0]), b = towards(triangle[1]), c = towards(triangle[2]);
    half_angles += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return std::abs(half_angles) > 1.5 * std::numbers::pi;
}

bool lies_within(const Box3f& inner, const Box3f& outer) {
  return outer.low.x < inner.low.x && outer.low.y < inner.low.y && outer.low.z < inner.low.z &&
         inner.high.x < outer.high.x && inner.high.y < outer.high.y && inner.high.z < outer.high.z;
}

void turn_outwards(std::span<const Point3f> vertices, std::span<FluidTriangle> shell) {
  const vec3d origin = in_double(vertices[shell[0][0]]);
  double volume = 0;
  for (const FluidTriangle& triangle : shell)
    volume += dot(in_double(vertices[triangle[0]]) - origin, normal_of(vertices, triangle));
  if (volume >= 0) return;
  for (FluidTriangle& triangle : shell) std::swap(triangle[1], triangle[2]);
}

}  // namespace

Shells shells_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles) {
  Shells shells = closed_parts(vertices, triangles);
  std::vector<Box3f> bounds;
  bounds.reserve(shells.closed.size());
  for (const Shell& shell : shells.closed) bounds.push_back(bounds_of(vertices, shell.triangles));
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    Shell& shell = shells.closed[i];
    turn_outwards(vertices, shell.triangles);
    for (std::size_t j = 0; j < bounds.size(); ++j) {
      if (lies_within(bounds[i], bounds[j]) &&
          encloses(vertices, shells.closed[j].triangles, vertices[shell.triangles[0][0]]))
        shell.is_cavity = !shell.is_cavity;
    }
  }
  return shells;
}

}  // namespace bifold::detail
