#include "mesh_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "renderer.hpp"

namespace render {

SmoothMesh mesh_scene(const formats::Mesh& mesh, const View& view) {
  // Doubles hold the extent of any mesh, and its inverse.
  using Place = std::array<double, 3>;
  std::vector<Place> places;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      const auto [x, y, z] = mesh.vertices[index];
      places.push_back(view.z_is_up ? Place{x, z, -y} : Place{x, y, z});
    }
  }
  Place low = places.front();
  Place high = low;
  for (const Place& place : places) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], place[axis]);
      high[axis] = std::max(high[axis], place[axis]);
    }
  }
  const double side = std::max(
      {high[0] - low[0], high[1] - low[1], high[2] - low[2], std::numeric_limits<double>::min()});
  const double cosine = std::cos(view.turn * std::numbers::pi / 180);
  const double sine = std::sin(view.turn * std::numbers::pi / 180);

  std::vector<bifold::Point3f> corners;
  corners.reserve(places.size());
  for (const Place& place : places) {
    const double x = (place[0] - std::midpoint(low[0], high[0])) / side;
    const double y = (place[1] - low[1]) / side;
    const double z = (place[2] - std::midpoint(low[2], high[2])) / side;
    corners.push_back({static_cast<float>(cosine * x - sine * z), static_cast<float>(y),
                       static_cast<float>(sine * x + cosine * z)});
  }
  return SmoothMesh{std::move(corners)};
}

formats::Image mesh_picture(bifold::Queue& queue, const formats::Mesh& mesh, const View& view) {
  const SmoothMesh scene = mesh_scene(mesh, view);
  Renderer renderer{queue,
                    {.samples = 16,
                     .to_sun = {-0.75F, 1, 0.5F},
                     .sun_radius = 0.2F,
                     .ambient_occlusion = true,
                     .shadow_reach = 0.8F,
                     .shadow_bias = 2e-5F}};
  renderer.set_mesh(queue, scene);
  return renderer.picture(queue, perspective_camera(scene.corners, view.size), view.size);
}

}  // namespace render
