#pragma once

// How a mesh's triangles join. Vertices at one position count as one, as they must for a mesh from
// an STL file. The indices must be valid, and their vertices finite.

#include <bifold/geometry.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bifold::detail {

using FluidTriangle = std::array<std::uint32_t, 3>;

/// One triangle's side of an edge.
struct HalfEdge {
  std::pair<std::uint32_t, std::uint32_t> ends;  ///< The first vertex at each, the lower first.
  std::uint32_t slot;                            ///< Three times the triangle, plus the corner.
  bool ascends;  ///< The triangle runs from the lower to the higher.

  [[nodiscard]] std::uint32_t triangle() const noexcept { return slot / 3; }
};

/// Sorted by edge. A triangle with two corners at one position has none.
std::vector<HalfEdge> half_edges_of(std::span<const Point3f> vertices,
                                    std::span<const FluidTriangle> triangles);

/// Calls `visit` with all the sides of each edge.
template <class Visit>
void for_each_edge(std::span<const HalfEdge> sides, const Visit& visit) {
  for (std::size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].ends == sides[first].ends) ++last;
    visit(sides.subspan(first, last - first));
  }
}

/// The least box around the triangles, or one at the origin if there are none.
Box3f bounds_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles);

Point3f middle_of(const Box3f& box);

}  // namespace bifold::detail
