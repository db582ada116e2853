#include "obstacle.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <stdexcept>

namespace scenes {
namespace {

using Triple = std::array<double, 3>;

Triple triple_of(bifold::Point3f point) { return {point.x, point.y, point.z}; }

/// Of the vertices that triangles use: the lowest corner, and the highest.
std::array<Triple, 2> bounds_of(const Obstacle& mesh) {
  constexpr double far = std::numeric_limits<double>::infinity();
  Triple low{far, far, far};
  Triple high{-far, -far, -far};
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      const Triple vertex = triple_of(mesh.vertices.at(index));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], vertex[axis]);
        high[axis] = std::max(high[axis], vertex[axis]);
      }
    }
  }
  return {low, high};
}

bifold::Box3f middle_of_floor(const bifold::Box3f& box, float height) {
  return {{0.25F * box.high.x, 0, 0.25F * box.high.z},
          {0.75F * box.high.x, height, 0.75F * box.high.z}};
}

}  // namespace

bifold::Box3f dam_break_site(const FluidScene& dam_break) {
  const float depth = dam_break.box.high.z;
  return {{2 * column_width, 0, 0.2F * depth}, {3 * column_width, column_width, 0.8F * depth}};
}

bifold::Box3f tank_site(const FluidScene& tank) {
  const float depth = tank.positions.back().y + (tank.spacing / 2);
  return middle_of_floor(tank.box, 0.4F * depth);
}

bifold::Box3f cloud_site(const FluidScene& cloud) {
  const float below_particles = (cloud.box.high.y / 2) - (0.51F * cloud.spacing);
  return middle_of_floor(cloud.box, std::min(0.4F * cloud.box.high.y, below_particles));
}

Obstacle fitted(Obstacle mesh, bool z_is_up, const bifold::Box3f& site) {
  if (z_is_up) {
    for (bifold::Point3f& vertex : mesh.vertices) vertex = {vertex.x, vertex.z, -vertex.y};
  }
  // Doubles hold the extent of any mesh, and its inverse.
  const auto [low, high] = bounds_of(mesh);
  const Triple site_low = triple_of(site.low);
  const Triple site_high = triple_of(site.high);
  double fill = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    fill = std::max(fill, (high[axis] - low[axis]) / (site_high[axis] - site_low[axis]));
  if (fill == 0) throw std::invalid_argument{"it is a single point, and so cannot be an obstacle"};

  constexpr Triple anchor{0.5, 0, 0.5};
  for (bifold::Point3f& vertex : mesh.vertices) {
    const Triple given = triple_of(vertex);
    std::array<float, 3> placed{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double from = low[axis] + (anchor[axis] * (high[axis] - low[axis]));
      const double to = site_low[axis] + (anchor[axis] * (site_high[axis] - site_low[axis]));
      placed[axis] = static_cast<float>(
          std::clamp(to + ((given[axis] - from) / fill), site_low[axis], site_high[axis]));
    }
    vertex = {placed[0], placed[1], placed[2]};
  }
  return mesh;
}

}  // namespace scenes
