#include "fluid_picture.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace cli {
namespace {

/// In pixels. A thinner sphere or wire could fall between the samples.
constexpr float least_radius = 0.375F;

/// A pixel's side, in metres.
float pixel_size(const render::Camera& camera, render::Size size) {
  return std::hypot(camera.down.x, camera.down.y, camera.down.z) / static_cast<float>(size[1]);
}

/// The speed after a fall from the highest particle at the start.
float falling_speed(const scenes::FluidScene& scene) {
  const float top = std::ranges::max(scene.positions, {}, &bifold::Point3f::y).y;
  return std::sqrt(2 * -bifold::FluidOptions{}.gravity.y * top);
}

/// The tank's obstacle is under water, so the nearer half of the water is cut away.
float cutaway_of(const FluidSetup& setup) {
  if (setup.kind != SceneKind::tank || !setup.has_obstacle())
    return std::numeric_limits<float>::infinity();
  return (setup.scene.box.high.z + (setup.scene.spacing / 2)) / 2;
}

render::SmoothMesh smooth_mesh_of(const scenes::Obstacle& obstacle) {
  std::vector<bifold::Point3f> corners;
  for (const auto& triangle : obstacle.triangles) {
    for (const std::uint32_t index : triangle) corners.push_back(obstacle.vertices[index]);
  }
  return render::SmoothMesh{std::move(corners)};
}

}  // namespace

FluidPictures::FluidPictures(bifold::Queue& queue, const FluidSetup& setup, render::Size size)
    : size_{size},
      camera_{render::orthographic_camera(setup.scene.box, {-0.42F, -0.40F, -1}, size)},
      radius_{std::max(render::particle_radius * setup.scene.spacing,
                       least_radius * pixel_size(camera_, size))},
      top_speed_{falling_speed(setup.scene)},
      cutaway_z_{cutaway_of(setup)},
      renderer_{queue,
                {.samples = 5,
                 .to_sun = {-0.25F, 1, 0.6F},
                 .sun_radius = 0.02F,
                 .shadow_reach = 0,
                 .shadow_bias = 0.3F * radius_}} {
  const float edge_pixels = static_cast<float>(std::max(size[0], size[1])) / 1500;
  renderer_.set_tank(setup.scene.box,
                     std::max(edge_pixels, least_radius) * pixel_size(camera_, size));
  if (setup.has_obstacle()) renderer_.set_mesh(queue, smooth_mesh_of(setup.obstacle));
}

formats::Image FluidPictures::draw(bifold::Queue& queue, const Snapshot& snapshot) {
  std::vector<bifold::Point3f> positions;
  std::vector<bifold::Point3f> velocities;
  for (std::size_t i = 0; i < snapshot.positions.size(); ++i) {
    if (snapshot.positions[i].z >= cutaway_z_) continue;
    positions.push_back(snapshot.positions[i]);
    velocities.push_back(snapshot.velocities[i]);
  }
  renderer_.set_particles(queue, {bifold::to_device(queue, positions),
                                  bifold::to_device(queue, velocities), radius_, top_speed_});
  return renderer_.picture(queue, camera_, size_);
}

}  // namespace cli
