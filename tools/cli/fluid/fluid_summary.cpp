#include "fluid_summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <sstream>
#include <vector>

#include "json.hpp"
#include "surge.hpp"

namespace cli {
namespace {

struct Measures {
  std::array<double, 3> mean_position{};
  double top_speed = 0;
  std::array<float, 2> density_range{};
  std::size_t outside_box = 0;
  std::optional<scenes::Surge> surge;
  std::optional<double> pressure_ratio;
};

bool holds(const bifold::Box3f& box, bifold::Point3f p) {
  return box.low.x <= p.x && p.x <= box.high.x && box.low.y <= p.y && p.y <= box.high.y &&
         box.low.z <= p.z && p.z <= box.high.z;
}

/// Half a spacing above the mean of the highest particles that would make up one layer.
double water_level(const scenes::FluidScene& tank, const Snapshot& state) {
  const float per_layer = tank.box.high.x * tank.box.high.z / (tank.spacing * tank.spacing);
  std::vector<float> heights(state.positions.size());
  std::ranges::transform(state.positions, heights.begin(), &bifold::Point3f::y);
  std::ranges::sort(heights, std::greater{});
  heights.resize(std::min(heights.size(), static_cast<std::size_t>(std::lround(per_layer))));
  const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
  return (sum / static_cast<double>(heights.size())) + (tank.spacing / 2);
}

/// The mean pressure over the mean ρg × depth, of the particles within a spacing of half depth.
std::optional<double> pressure_ratio_of(const scenes::FluidScene& tank, const Snapshot& state) {
  const bifold::FluidOptions water;
  const double level = water_level(tank, state);
  double found = 0;
  double expected = 0;
  for (std::size_t i = 0; i < state.positions.size(); ++i) {
    const double depth = level - state.positions[i].y;
    if (std::abs(depth - (level / 2)) > tank.spacing) continue;
    found += state.pressures[i];
    expected += depth * water.rest_density * -water.gravity.y;
  }
  return expected > 0 ? std::optional{found / expected} : std::nullopt;
}

Measures measures_of(const FluidSetup& setup, const Snapshot& state) {
  Measures measures;
  auto& mean = measures.mean_position;
  for (const bifold::Point3f& position : state.positions) {
    mean = {mean[0] + position.x, mean[1] + position.y, mean[2] + position.z};
    if (!holds(setup.scene.box, position)) ++measures.outside_box;
  }
  for (double& sum : mean) sum /= static_cast<double>(state.positions.size());
  for (const auto& [x, y, z] : state.velocities) {
    const double speed = std::sqrt((double{x} * x) + (double{y} * y) + (double{z} * z));
    measures.top_speed = std::max(measures.top_speed, speed);
  }
  const auto [least, most] = std::ranges::minmax(state.densities);
  measures.density_range = {least, most};
  if (setup.kind == SceneKind::dam_break)
    measures.surge = scenes::surge_of(setup.scene, state.positions);
  if (setup.kind == SceneKind::tank)
    measures.pressure_ratio = pressure_ratio_of(setup.scene, state);
  return measures;
}

struct Outcome {
  const FluidRequest& request;
  const scenes::FluidScene& scene;
  const Snapshot& end;
  const bifold::DeviceInfo& device;
  double seconds;
  Measures measures;

  [[nodiscard]] const char* arithmetic() const {
    if (request.fast) return "fast";
    return device.strict_arithmetic ? "strict" : "device-specific";
  }
  [[nodiscard]] double surge_time() const { return end.clock.time / scenes::surge_time_unit(); }
};

std::string outcome_json(const Outcome& outcome) {
  const auto& [request, scene, end, device, seconds, measures] = outcome;
  Json::Fields fields{{"scene", request.scene},
                      {"particles", end.positions.size()},
                      {"spacing", scene.spacing},
                      {"box", std::array{scene.box.high.x, scene.box.high.y, scene.box.high.z}},
                      {"steps", end.clock.steps},
                      {"time", end.clock.time},
                      {"mean_position", measures.mean_position},
                      {"max_speed", measures.top_speed},
                      {"density_range", measures.density_range},
                      {"outside_box", measures.outside_box}};
  if (const auto& surge = measures.surge) {
    fields.emplace_back(
        "front",
        Json::object({{"T", outcome.surge_time()}, {"Z", surge->front}, {"H", surge->height}}));
  }
  if (measures.pressure_ratio) fields.emplace_back("pressure_ratio", *measures.pressure_ratio);
  fields.emplace_back("digest", digest_of(end));
  fields.emplace_back("arithmetic", outcome.arithmetic());
  fields.emplace_back("device", device.name);
  fields.emplace_back("wall_seconds", seconds);
  return Json::object(fields).text();
}

std::string outcome_text(const Outcome& outcome) {
  const auto& [request, scene, end, device, seconds, measures] = outcome;
  const auto& [x, y, z] = measures.mean_position;
  std::ostringstream text;
  text.precision(4);
  text << "particles:     " << end.positions.size() << ", " << 1000 * scene.spacing << " mm apart; "
       << measures.outside_box << " outside the box\n"
       << "steps:         " << end.clock.steps << ", to " << end.clock.time << " s\n"
       << "mean position: " << x << ' ' << y << ' ' << z << " m\n"
       << "top speed:     " << measures.top_speed << " m/s\n"
       << "density:       " << measures.density_range[0] << " to " << measures.density_range[1]
       << " kg/m³\n";
  if (const auto& surge = measures.surge) {
    text << "front:         Z = " << surge->front << " and H = " << surge->height
         << " at T = " << outcome.surge_time() << '\n';
  }
  if (measures.pressure_ratio)
    text << "pressure:      " << *measures.pressure_ratio << " of ρgh at half depth\n";
  text << "digest:        " << digest_of(end) << ", in " << outcome.arithmetic() << " arithmetic\n"
       << "run:           " << seconds << " s on " << device.name << '\n';
  return text.str();
}

}  // namespace

std::string summary_of(const FluidRequest& request, const FluidSetup& setup, const Snapshot& end,
                       const bifold::DeviceInfo& device, double seconds) {
  const Outcome outcome{request, setup.scene, end, device, seconds, measures_of(setup, end)};
  return request.json ? outcome_json(outcome) : outcome_text(outcome);
}

}  // namespace cli
