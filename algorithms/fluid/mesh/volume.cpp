#include "algorithms/fluid/mesh/volume.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <numbers>
#include <sstream>
#include <vector>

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

struct Shells {
  std::vector<std::vector<FluidTriangle>> closed;
  std::string flaw = {};
};

// Solids that share a face fall into parts which are not closed, so those are taken together.
Shells shells_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles) {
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
  Shells shells{std::vector<std::vector<FluidTriangle>>(mesh.parts + 1)};
  for (std::size_t i = 0; i < triangles.size(); ++i)
    shells.closed[is_open[mesh.part_of[i]] ? mesh.parts : mesh.part_of[i]].push_back(
        mesh.triangles[i]);
  std::erase_if(shells.closed, [](const auto& shell) { return shell.empty(); });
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

/// The integrals of 1, r and r rᵀ.
struct Moments {
  double volume = 0;
  vec3d first{};
  mat3d second{};

  void include(const Moments& other, double times) {
    volume += times * other.volume;
    first += times * other.first;
    second = add(second, scale(other.second, times));
  }
};

// Each triangle spans a tetrahedron with the origin.
Moments moments_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> shell,
                   const vec3d& origin) {
  Moments sum;
  for (const auto& [i, j, k] : shell) {
    const vec3d a = in_double(vertices[i]) - origin, b = in_double(vertices[j]) - origin;
    const vec3d c = in_double(vertices[k]) - origin, all = a + b + c;
    const mat3d squares = add(add(outer(a, a), outer(b, b)), add(outer(c, c), outer(all, all)));
    sum.include({1, all / 4, scale(squares, 1.0 / 20)}, dot(a, cross(b, c)) / 6);
  }
  return sum;
}

}  // namespace

EnclosedSolid solid_within(std::span<const Point3f> vertices,
                           std::span<const FluidTriangle> triangles) {
  const auto [shells, flaw] = shells_of(vertices, triangles);
  if (!flaw.empty()) return {.flaw = flaw};
  std::vector<Box3f> bounds;
  bounds.reserve(shells.size());
  for (const auto& shell : shells) bounds.push_back(bounds_of(vertices, shell));

  const Box3f whole = bounds_of(vertices, triangles);
  const vec3d origin = in_double(middle_of(whole));
  Moments sum;
  for (std::size_t i = 0; i < shells.size(); ++i) {
    const Moments own = moments_of(vertices, shells[i], origin);
    double sign = own.volume < 0 ? -1 : 1;
    for (std::size_t j = 0; j < shells.size(); ++j) {
      if (lies_within(bounds[i], bounds[j]) &&
          encloses(vertices, shells[j], vertices[shells[i][0][0]]))
        sign = -sign;
    }
    sum.include(own, sign);
  }
  const double size = length(in_double(whole.high) - in_double(whole.low));
  if (!(sum.volume > 1e-12 * size * size * size)) return {.flaw = "the mesh encloses no volume"};
  const vec3d offset = sum.first / sum.volume;
  const mat3d spread = subtract(sum.second, scale(outer(offset, offset), sum.volume));
  return {sum.volume, origin + offset, subtract(scale(identity_mat3d(), trace(spread)), spread)};
}

}  // namespace bifold::detail
