#include "fluid_setup.hpp"

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "file_error.hpp"
#include "mesh.hpp"
#include "surge.hpp"

namespace cli {
namespace {

struct SceneDefaults {
  SceneKind kind;
  scenes::FluidScene (*make)(std::size_t);
  bifold::Box3f (*site)(const scenes::FluidScene&);
  std::size_t particles;
  double time;
};

SceneDefaults defaults_of(std::string_view scene) {
  if (scene == "tank") return {SceneKind::tank, scenes::tank, scenes::tank_site, 1728, 2};
  if (scene == "cloud") return {SceneKind::cloud, scenes::cloud, scenes::cloud_site, 2000, 1};
  return {SceneKind::dam_break, scenes::dam_break, scenes::dam_break_site, 16'000,
          3.5 * scenes::surge_time_unit()};
}

scenes::Obstacle read_obstacle(const std::string& path) {
  formats::Mesh mesh = formats::read_mesh(path);
  return {std::move(mesh.vertices), std::move(mesh.triangles)};
}

}  // namespace

FluidSetup setup_of(const FluidRequest& request) {
  const SceneDefaults defaults = defaults_of(request.scene);
  FluidSetup setup{defaults.kind,
                   defaults.make(request.particles.value_or(defaults.particles)),
                   {},
                   request.time.value_or(defaults.time)};
  if (request.obstacle.empty()) return setup;
  try {
    setup.obstacle = scenes::fitted(read_obstacle(request.obstacle), request.z_is_up,
                                    defaults.site(setup.scene));
  } catch (const std::invalid_argument& error) {
    throw formats::FileError{request.obstacle, error.what()};
  }
  return setup;
}

bifold::Fluid start_fluid(bifold::Queue& queue, FluidSetup& setup, bifold::Arithmetic arithmetic) {
  if (setup.has_obstacle() && setup.kind == SceneKind::tank)
    scenes::fill_around(queue, setup.scene, setup.obstacle);
  bifold::Fluid fluid = setup.scene.start(queue, arithmetic);
  if (setup.has_obstacle())
    fluid.set_obstacles(queue, setup.obstacle.vertices, setup.obstacle.triangles);
  return fluid;
}

}  // namespace cli
