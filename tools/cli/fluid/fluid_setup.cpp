#include "fluid_setup.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "file_error.hpp"
#include "lines.hpp"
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

/// Half a spacing above the mean of the highest particles that would make up one layer.
double water_level(const scenes::FluidScene& tank, std::span<const bifold::Point3f> positions) {
  const float per_layer = tank.box.high.x * tank.box.high.z / (tank.spacing * tank.spacing);
  std::vector<float> heights(positions.size());
  std::ranges::transform(positions, heights.begin(), &bifold::Point3f::y);
  std::ranges::sort(heights, std::greater{});
  heights.resize(std::min(heights.size(), static_cast<std::size_t>(std::lround(per_layer))));
  const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
  return (sum / static_cast<double>(heights.size())) + (tank.spacing / 2);
}

/// The mean pressure over the mean ρg × depth, of the particles within a spacing of half depth.
std::optional<double> pressure_ratio_of(const scenes::FluidScene& tank,
                                        std::span<const bifold::Point3f> positions,
                                        std::span<const float> pressures) {
  const bifold::FluidOptions water;
  const double level = water_level(tank, positions);
  double found = 0;
  double expected = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const double depth = level - positions[i].y;
    if (std::abs(depth - (level / 2)) > tank.spacing) continue;
    found += pressures[i];
    expected += depth * water.rest_density * -water.gravity.y;
  }
  return expected > 0 ? std::optional{found / expected} : std::nullopt;
}

}  // namespace

FluidSetup setup_of(const FluidRequest& request) {
  const SceneDefaults defaults = defaults_of(request.subject);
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

cases::Case scene_as_case(bifold::Queue& queue, FluidSetup& setup) {
  const bool is_submerged = setup.has_obstacle() && setup.kind == SceneKind::tank;
  if (is_submerged) scenes::fill_around(queue, setup.scene, setup.obstacle);
  cases::Case made = cases::case_of(setup.scene);
  made.time = setup.end_time;
  made.output.look.cutaway = is_submerged;
  if (setup.has_obstacle())
    made.bodies.push_back({"obstacle", setup.obstacle.vertices, setup.obstacle.triangles});
  return made;
}

Findings findings_of(bifold::Queue& queue, const bifold::Fluid& fluid, const FluidSetup& setup) {
  const std::vector<bifold::Point3f> positions = gathered(queue, fluid, fluid.arrays().positions);
  const auto brief = [](double value) { return formats::number_text(value, 4); };
  if (setup.kind == SceneKind::dam_break) {
    const auto [front, height] = scenes::surge_of(setup.scene, positions);
    const double time = fluid.clock(queue).time / scenes::surge_time_unit();
    return {{{"front", Json::object({{"T", time}, {"Z", front}, {"H", height}})}},
            "front:         Z = " + brief(front) + " and H = " + brief(height) +
                " at T = " + brief(time) + '\n'};
  }
  if (setup.kind != SceneKind::tank) return {};
  bifold::Buffer<float> own_pressures{queue, fluid.size()};
  fluid.pressures(queue, own_pressures);
  const std::vector<float> pressures = gathered(queue, fluid, own_pressures.span());
  const std::optional<double> ratio = pressure_ratio_of(setup.scene, positions, pressures);
  if (!ratio) return {};
  return {{{"pressure_ratio", *ratio}},
          "pressure:      " + brief(*ratio) + " of ρgh at half depth\n"};
}

}  // namespace cli
