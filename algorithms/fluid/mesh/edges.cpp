#include "algorithms/fluid/mesh/edges.hpp"

#include <algorithm>
#include <tuple>

namespace bifold::detail {
namespace {

/// For each vertex in use, the first that is at its position.
std::vector<std::uint32_t> welded_vertices(std::span<const Point3f> vertices,
                                           std::span<const FluidTriangle> triangles) {
  std::vector<bool> is_used(vertices.size());
  std::vector<std::uint32_t> used;
  for (const FluidTriangle& triangle : triangles) {
    for (const std::uint32_t corner : triangle) {
      if (!is_used[corner]) used.push_back(corner);
      is_used[corner] = true;
    }
  }
  std::ranges::sort(used, {}, [&](std::uint32_t i) {
    return std::tuple{vertices[i].x, vertices[i].y, vertices[i].z, i};
  });
  std::vector<std::uint32_t> firsts(vertices.size());
  for (std::size_t i = 0; i < used.size(); ++i) {
    const bool repeats = i != 0 && vertices[used[i]] == vertices[used[i - 1]];
    firsts[used[i]] = repeats ? firsts[used[i - 1]] : used[i];
  }
  return firsts;
}

}  // namespace

std::vector<HalfEdge> half_edges_of(std::span<const Point3f> vertices,
                                    std::span<const FluidTriangle> triangles) {
  const std::vector<std::uint32_t> firsts = welded_vertices(vertices, triangles);
  std::vector<HalfEdge> sides;
  for (std::uint32_t slot = 0; slot < 3 * triangles.size(); ++slot) {
    const auto corner = [&](std::uint32_t k) {
      return firsts[triangles[slot / 3].at((slot + k) % 3)];
    };
    const std::array corners{corner(0), corner(1), corner(2)};
    const auto& [from, to, third] = corners;
    if (from != to && third != from && third != to)
      sides.push_back({std::minmax(from, to), slot, from < to});
  }
  std::ranges::sort(sides, {},
                    [](const HalfEdge& side) { return std::pair{side.ends, side.slot}; });
  return sides;
}

Box3f bounds_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles) {
  if (triangles.empty()) return {};
  const Point3f& first = vertices[triangles.front().front()];
  Box3f box{first, first};
  for (const FluidTriangle& triangle : triangles) {
    for (const std::uint32_t corner : triangle) {
      const auto [x, y, z] = vertices[corner];
      box = {{std::min(box.low.x, x), std::min(box.low.y, y), std::min(box.low.z, z)},
             {std::max(box.high.x, x), std::max(box.high.y, y), std::max(box.high.z, z)}};
    }
  }
  return box;
}

Point3f middle_of(const Box3f& box) {
  const auto between = [](double low, double high) { return static_cast<float>((low + high) / 2); };
  return {between(box.low.x, box.high.x), between(box.low.y, box.high.y),
          between(box.low.z, box.high.z)};
}

}  // namespace bifold::detail
