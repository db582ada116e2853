#include "series.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <vector>

#include "lines.hpp"
#include "rotation.hpp"

namespace cli {
namespace {

/// A spreadsheet would run a cell that starts as a formula does.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"#") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void place_sensors(bifold::Queue& queue, const std::vector<cases::Sensor>& sensors,
                   const std::vector<bifold::FluidPose>& poses,
                   const bifold::Span<bifold::Point3f>& points) {
  std::vector<bifold::Point3f> places(sensors.size());
  std::ranges::transform(sensors, places.begin(), [&](const cases::Sensor& sensor) {
    return sensor.body && !poses.empty() ? cases::carried(poses[*sensor.body], sensor.at)
                                         : sensor.at;
  });
  bifold::upload(queue, places, points);
}

float reading_of(const bifold::FluidSample& sample, cases::Field field) {
  const auto [x, y, z] = sample.velocity;
  const auto speed = static_cast<float>(length(cases::widened(sample.velocity)));
  return std::array{speed, x, y, z, sample.pressure}.at(static_cast<std::size_t>(field));
}

struct Row {
  std::string text;

  /// Adding 0 leaves no sign on a zero.
  void add(float value) { text += ',' + formats::shortest_text(value + 0.0F); }

  void add(const bifold::Point3f& first, const bifold::Point3f& second) {
    for (const float value : {first.x, first.y, first.z, second.x, second.y, second.z}) add(value);
  }

  void add(const bifold::FluidPose& pose) {
    add(pose.position, cases::narrowed(cases::rotation_vector_of(cases::rotation_of(pose)) /
                                       cases::radians_a_degree));
  }
};

}  // namespace

Series::Series(bifold::Queue& queue, const cases::Case& setup)
    : setup_{&setup},
      needs_poses_{setup.tank || std::ranges::any_of(setup.bodies, &cases::Body::moves)},
      gauge_points_{queue, setup.gauges.size()},
      probe_points_{queue, setup.probes.size()},
      heights_{queue, setup.gauges.size()},
      samples_{queue, setup.probes.size()},
      loads_{queue, setup.bodies.size() + 1} {}

std::string Series::header() const {
  std::string line;
  for (const std::string& name : setup_->columns()) line += text_cell(name) + ',';
  line.back() = '\n';
  return line;
}

std::string Series::row(bifold::Queue& queue, const bifold::Fluid& fluid, double time) {
  const cases::Case& setup = *setup_;
  const auto poses =
      needs_poses_ ? cases::poses_of(queue, fluid) : std::vector<bifold::FluidPose>{};
  if (!setup.gauges.empty()) {
    place_sensors(queue, setup.gauges, poses, gauge_points_);
    fluid.wetted_heights(queue, gauge_points_, heights_);
  }
  if (!setup.probes.empty()) {
    place_sensors(queue, setup.probes, poses, probe_points_);
    fluid.sample(queue, probe_points_, samples_);
  }
  fluid.loads(queue, loads_);

  Row row{formats::number_text(time, 12)};
  for (const float height : bifold::to_host(queue, heights_)) row.add(height);
  const std::vector<bifold::FluidSample> samples = bifold::to_host(queue, samples_);
  for (std::size_t i = 0; i < samples.size(); ++i)
    row.add(reading_of(samples[i], setup.probes[i].field));
  std::vector<bifold::FluidLoad> loads = bifold::to_host(queue, loads_);
  if (!setup.tank) loads.pop_back();
  for (const auto& [force, torque] : loads) row.add(force, torque);
  for (std::size_t i = 0; i < setup.bodies.size(); ++i) {
    if (setup.bodies[i].moves()) row.add(poses[i]);
  }
  if (setup.tank) row.add(poses.back());
  return row.text + '\n';
}

}  // namespace cli
