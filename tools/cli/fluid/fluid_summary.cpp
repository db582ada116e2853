#include "fluid_summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <sstream>

#include "fnv.hpp"
#include "rotation.hpp"

namespace cli {
namespace {

struct Measures {
  bifold::FluidClock clock;
  std::array<double, 3> mean_position{};
  double top_speed = 0;
  std::array<float, 2> density_range{std::numeric_limits<float>::infinity(), 0};
  std::size_t outside_box = 0;
  formats::Fnv digest = {};
};

/// In the order of the ids, so that the sums and the hash do not depend on the ranks.
Measures measures_of(bifold::Queue& queue, const bifold::Fluid& fluid, const bifold::Box3f& box) {
  Measures measures{fluid.clock(queue)};
  const auto visit = [&](const auto& array, const auto& take) {
    fluid.download_by_id(queue, array, [&](auto piece) {
      measures.digest.add(piece);
      std::ranges::for_each(piece, take);
    });
  };
  auto& mean = measures.mean_position;
  visit(fluid.arrays().positions, [&](const bifold::Point3f& position) {
    mean = {mean[0] + position.x, mean[1] + position.y, mean[2] + position.z};
    if (!cases::holds(box, position)) ++measures.outside_box;
  });
  for (double& sum : mean) sum /= static_cast<double>(fluid.total_size());
  visit(fluid.arrays().velocities, [&](const bifold::Point3f& velocity) {
    const auto [x, y, z] = cases::widened(velocity);
    measures.top_speed = std::max(measures.top_speed, std::sqrt((x * x) + (y * y) + (z * z)));
  });
  auto& range = measures.density_range;
  visit(fluid.arrays().densities,
        [&](float density) { range = {std::min(range[0], density), std::max(range[1], density)}; });
  return measures;
}

const char* arithmetic_of(const FluidRequest& request, const bifold::DeviceInfo& device) {
  if (request.fast) return "fast";
  return device.strict_arithmetic ? "strict" : "device-specific";
}

std::string summary_json(const bifold::Fluid& fluid, const bifold::DeviceInfo& device,
                         const Outcome& outcome, const Measures& measures) {
  const auto& [x, y, z] = outcome.setup.box.high;
  Json::Fields fields{{outcome.kind, outcome.request.subject},
                      {"particles", fluid.total_size()},
                      {"spacing", fluid.spacing()},
                      {"sound_speed", fluid.options().sound_speed.value_or(0)},
                      {"box", std::array{x, y, z}},
                      {"steps", measures.clock.steps},
                      {"time", measures.clock.time},
                      {"mean_position", measures.mean_position},
                      {"max_speed", measures.top_speed},
                      {"density_range", measures.density_range},
                      {"outside_box", measures.outside_box}};
  fields.insert(fields.end(), outcome.findings.fields.begin(), outcome.findings.fields.end());
  fields.emplace_back("digest", measures.digest.text());
  fields.emplace_back("arithmetic", arithmetic_of(outcome.request, device));
  fields.emplace_back("device", device.name);
  fields.emplace_back("ranks", outcome.ranks.size());
  fields.emplace_back("wall_seconds", outcome.pace.seconds);
  return Json::object(fields).text();
}

std::string summary_text(const bifold::Fluid& fluid, const bifold::DeviceInfo& device,
                         const Outcome& outcome, const Measures& measures) {
  const auto& [x, y, z] = measures.mean_position;
  const auto& [steps, seconds] = outcome.pace;
  std::ostringstream text;
  text.precision(4);
  text << "particles:     " << fluid.total_size() << ", " << 1000 * fluid.spacing() << " mm apart; "
       << measures.outside_box << " outside the box\n"
       << "steps:         " << measures.clock.steps << ", to " << measures.clock.time << " s\n"
       << "mean position: " << x << ' ' << y << ' ' << z << " m\n"
       << "top speed:     " << measures.top_speed << " m/s; the sound speed is "
       << fluid.options().sound_speed.value_or(0) << '\n'
       << "density:       " << measures.density_range[0] << " to " << measures.density_range[1]
       << " kg/m³\n"
       << outcome.findings.lines << "digest:        " << measures.digest.text() << ", in "
       << arithmetic_of(outcome.request, device) << " arithmetic\n"
       << "run:           " << seconds << " s on " << device.name;
  if (outcome.ranks.size() > 1) text << ", on " << outcome.ranks.size() << " ranks";
  if (steps > 0)
    text << "; " << static_cast<double>(steps * fluid.total_size()) / seconds / 1e6
         << "M particle-steps a second";
  return text.str() + '\n';
}

}  // namespace

std::string summary_of(bifold::Queue& queue, const bifold::Fluid& fluid, const Outcome& outcome) {
  const Measures measures = measures_of(queue, fluid, outcome.setup.box);
  if (!outcome.ranks.is_first()) return {};
  return (outcome.request.json ? summary_json : summary_text)(fluid, queue.device().info(), outcome,
                                                              measures);
}

}  // namespace cli
