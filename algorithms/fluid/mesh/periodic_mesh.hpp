#pragma once

#include <bifold/geometry.hpp>

#include <cstdint>
#include <vector>

#include "algorithms/fluid/mesh/edges.hpp"
#include "algorithms/fluid/model.hpp"

namespace bifold::detail {

/// From a body to itself and to its nearest images. The period is 0 along an axis that has walls.
std::vector<vec3f> shifts_to_images(const vec3f& period);

/// As in fluid_moving_mesh.kernel.
struct MeshVertex {
  Point3f at_rest{};
  Point3f shift{};
  std::uint32_t wall = 0;
};

/// The bodies' triangles as the device has them, with their images along the periodic axes.
struct PeriodicMesh {
  /// A body that moves gets all its images, and one at rest only what is near the box.
  void add(const FluidModel& model, std::uint32_t wall, bool moves,
           std::span<const Point3f> corners, std::span<const FluidTriangle> faces);

  [[nodiscard]] std::vector<Point3f> positions_at_rest() const;

  std::vector<MeshVertex> vertices;
  std::vector<FluidTriangle> triangles;
  std::vector<std::uint32_t> wall_of;  ///< Each triangle.
};

}  // namespace bifold::detail
