#pragma once

#include <bifold/geometry.hpp>
#include <bifold/linalg.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/fluid/mesh/edges.hpp"

namespace bifold::detail {

/// Twice as long as the triangle's area.
vec3d normal_of(std::span<const Point3f> vertices, const FluidTriangle& triangle);

/// Two triangles are neighbours if they alone share an edge, and neighbours make up a part.
struct OrientedParts {
  std::vector<FluidTriangle> triangles;  ///< In their old order.
  std::vector<std::uint32_t> part_of;    ///< Each triangle.
  std::uint32_t parts = 0;
};

/// Turns each triangle to agree with its neighbours. Each part keeps the orientation that most of
/// its area had.
OrientedParts oriented_parts(std::span<const Point3f> vertices,
                             std::span<const FluidTriangle> triangles);

}  // namespace bifold::detail
