#include "algorithms/fluid/water/orientation.hpp"

#include <bifold/linalg.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <tuple>
#include <utility>

namespace bifold::detail {
namespace {

using CornerIndices = std::array<std::uint32_t, 3>;

/// The triangle across an edge, and whether the two run along that edge the same way.
struct Across {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t triangle = none;
  bool disagrees = false;
};

/// For each vertex, a number that it shares with those at the same position.
std::vector<std::uint32_t> welded_numbers(std::span<const Point3f> vertices,
                                          std::span<const CornerIndices> triangles) {
  std::vector<bool> is_used(vertices.size());
  std::vector<std::uint32_t> used;
  for (const CornerIndices& triangle : triangles) {
    for (const std::uint32_t corner : triangle) {
      if (!is_used[corner]) used.push_back(corner);
      is_used[corner] = true;
    }
  }
  std::ranges::sort(used, {}, [&](std::uint32_t i) {
    return std::tuple{vertices[i].x, vertices[i].y, vertices[i].z};
  });
  std::vector<std::uint32_t> numbers(vertices.size());
  for (std::size_t i = 1; i < used.size(); ++i)
    numbers[used[i]] = numbers[used[i - 1]] + (vertices[used[i]] == vertices[used[i - 1]] ? 0 : 1);
  return numbers;
}

/// Three for each triangle.
std::vector<Across> triangles_across(std::span<const Point3f> vertices,
                                     std::span<const CornerIndices> triangles) {
  struct HalfEdge {
    std::pair<std::uint32_t, std::uint32_t> ends;
    std::uint32_t slot;
    bool ascends;
  };
  const std::vector<std::uint32_t> numbers = welded_numbers(vertices, triangles);
  std::vector<HalfEdge> edges;
  for (std::uint32_t slot = 0; slot < 3 * triangles.size(); ++slot) {
    const auto corner = [&](std::uint32_t k) {
      return numbers[triangles[slot / 3][(slot + k) % 3]];
    };
    const std::array corners{corner(0), corner(1), corner(2)};
    const auto& [from, to, third] = corners;
    if (from != to && third != from && third != to)
      edges.push_back({std::minmax(from, to), slot, from < to});
  }
  std::ranges::sort(edges, {}, &HalfEdge::ends);

  std::vector<Across> across(3 * triangles.size());
  for (std::size_t first = 0, last = 0; first < edges.size(); first = last) {
    while (last < edges.size() && edges[last].ends == edges[first].ends) ++last;
    if (last - first != 2) continue;
    const HalfEdge& a = edges[first];
    const HalfEdge& b = edges[first + 1];
    across[a.slot] = {b.slot / 3, a.ascends == b.ascends};
    across[b.slot] = {a.slot / 3, a.ascends == b.ascends};
  }
  return across;
}

double twice_the_area(std::span<const Point3f> vertices, const CornerIndices& triangle) {
  const auto corner = [&](std::size_t k) {
    const auto& [x, y, z] = vertices[triangle[k]];
    return vec3d{x, y, z};
  };
  return length(cross(corner(1) - corner(0), corner(2) - corner(0)));
}

}  // namespace

std::vector<CornerIndices> consistently_oriented(std::span<const Point3f> vertices,
                                                 std::span<const CornerIndices> triangles) {
  const std::vector<Across> across = triangles_across(vertices, triangles);
  std::vector<CornerIndices> oriented{triangles.begin(), triangles.end()};
  std::vector<bool> is_reached(triangles.size());
  std::vector<Across> part;  // Here `disagrees` is with the part's first triangle.
  for (std::uint32_t seed = 0; seed < triangles.size(); ++seed) {
    if (is_reached[seed]) continue;
    is_reached[seed] = true;
    part.assign(1, {seed, false});
    double agreeing_area = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      const auto [triangle, disagrees] = part[i];
      agreeing_area += (disagrees ? -1 : 1) * twice_the_area(vertices, triangles[triangle]);
      for (const Across& next : std::span{across}.subspan(std::size_t{3} * triangle, 3)) {
        if (next.triangle == Across::none || is_reached[next.triangle]) continue;
        is_reached[next.triangle] = true;
        part.push_back({next.triangle, next.disagrees != disagrees});
      }
    }
    for (const auto& [triangle, disagrees] : part) {
      if (disagrees == (agreeing_area >= 0))
        std::swap(oriented[triangle][1], oriented[triangle][2]);
    }
  }
  return oriented;
}

}  // namespace bifold::detail
