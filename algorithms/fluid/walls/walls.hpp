#pragma once

// The fluid's bodies, and the loads on them and on the box.

#include <bifold/buffer.hpp>
#include <bifold/bvh.hpp>
#include <bifold/exact_sum.hpp>
#include <bifold/fluid.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace bifold::detail {

using FluidTriangle = std::array<std::uint32_t, 3>;

/// The bodies as one mesh, on the host.
struct BodyMesh {
  std::vector<Point3f> vertices;
  std::vector<FluidTriangle> triangles;
  std::vector<std::uint32_t> ends;  ///< Of each body's triangles.
  std::vector<Point3f> centers;     ///< Of each body.
};

/// Throws InvalidArgument for a bad index, or a vertex or a center that is not finite.
BodyMesh joined_bodies(std::string_view call, std::span<const FluidBody> bodies);

/// Throws InvalidArgument unless `joined_bodies` could have made it.
void check_bodies(std::string_view call, const BodyMesh& mesh);

/// The least potential in J/kg of the triangles that could stop a fall, which vertical ones cannot.
double lowest_ledge(const BodyMesh& mesh, const Point3f& gravity);

/// The box is wall 0, and the bodies follow.
struct FluidWalls {
  static constexpr std::size_t load_cells = 12;  ///< For each wall; see fluid_walls.kernel.

  /// With no loads.
  FluidWalls(Queue& queue, BodyMesh bodies, const std::optional<Box3f>& box);

  [[nodiscard]] std::size_t count() const noexcept { return centers.size(); }

  BodyMesh mesh;
  Bvh tree;
  Buffer<std::uint32_t> wall_of;  ///< Each triangle.
  Buffer<Point3f> centers;
  Accumulator<float> latest_loads;  ///< What the walls' stages have added since `gravity`.
  Buffer<float> earlier_loads;      ///< What they added in the step before.
};

}  // namespace bifold::detail
