#include "setting.hpp"

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "file_error.hpp"
#include "mesh.hpp"
#include "surge.hpp"

namespace cli {
namespace {

struct Recipe {
  SceneKind kind;
  scenes::FluidScene (*make)(std::size_t);
  bifold::Box3f (*site)(const scenes::FluidScene&);
  std::size_t particles;
  double time;
};

Recipe recipe_of(std::string_view scene) {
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

Setting setting_of(const FluidRequest& request) {
  const Recipe recipe = recipe_of(request.scene);
  Setting setting{recipe.kind,
                  recipe.make(request.particles.value_or(recipe.particles)),
                  {},
                  request.time.value_or(recipe.time)};
  if (request.obstacle.empty()) return setting;
  try {
    setting.obstacle = scenes::fitted(read_obstacle(request.obstacle), request.z_is_up,
                                      recipe.site(setting.scene));
  } catch (const std::invalid_argument& error) {
    throw formats::FileError{request.obstacle, error.what()};
  }
  return setting;
}

bifold::Fluid start_fluid(bifold::Queue& queue, Setting& setting, bifold::Arithmetic arithmetic) {
  if (setting.has_obstacle() && setting.kind == SceneKind::tank)
    scenes::fill_around(queue, setting.scene, setting.obstacle);
  bifold::Fluid fluid = setting.scene.start(queue, arithmetic);
  if (setting.has_obstacle())
    fluid.set_obstacles(queue, setting.obstacle.vertices, setting.obstacle.triangles);
  return fluid;
}

}  // namespace cli
