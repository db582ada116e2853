#include "case.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "file_error.hpp"
#include "lines.hpp"

namespace cases {
namespace {

std::vector<bf::FluidBody> fluid_bodies(const std::vector<Body>& bodies) {
  std::vector<bf::FluidBody> made(bodies.size());
  std::ranges::transform(bodies, made.begin(), &Body::for_fluid);
  return made;
}

template <class T>
std::vector<T> share_of(const std::vector<T>& all, std::size_t part, std::size_t parts) {
  const auto share =
      std::span{all}.first(all.size() * (part + 1) / parts).subspan(all.size() * part / parts);
  return {share.begin(), share.end()};
}

}  // namespace

std::vector<std::string> Case::columns() const {
  constexpr std::array<std::string_view, 6> load_names{"force_x",  "force_y",  "force_z",
                                                       "torque_x", "torque_y", "torque_z"};
  std::vector<std::string> names{"time"};
  for (const Sensor& gauge : gauges) names.push_back(gauge.name);
  for (const Sensor& probe : probes) names.push_back(probe.name);
  const auto add = [&](const std::string& wall, const auto& parts) {
    for (const std::string_view part : parts) names.push_back(wall + '.' + std::string{part});
  };
  for (const Body& body : bodies) add(body.name, load_names);
  if (tank) add("tank", load_names);
  for (const Body& body : bodies) {
    if (body.moves()) add(body.name, pose_names);
  }
  if (tank) add("tank", pose_names);
  return names;
}

void Case::check_memory(const bf::DeviceInfo& device, std::size_t ranks) const {
  // A particle takes more, but bodies leave some places empty, and a vessel may leave most.
  double bytes = 0;
  std::size_t places = 0;
  for (const bf::WaterBlock& block : water) {
    const std::size_t size = bf::water_lattice(block.box, spacing, physics).size();
    places += size;
    bytes += static_cast<double>(size) * (block.inside ? 20 : 160);
  }
  if (bytes <= static_cast<double>(device.memory_bytes * ranks)) return;
  throw formats::FileError{
      files.front(),
      formats::message("at a spacing of ", spacing, " m the water has up to ", places,
                       " particles, which need over ", formats::number_text(bytes / 1e9, 3),
                       " GB, but ", device.name, " has ",
                       formats::number_text(static_cast<double>(device.memory_bytes) / 1e9, 3),
                       "; raise the spacing, or use more devices")};
}

bf::WaterParticles Case::water_share(bf::Queue& queue, std::size_t part, std::size_t parts) const {
  if (water.empty())
    return {share_of(particles.positions, part, parts), share_of(particles.pressures, part, parts)};
  return bf::fill_water(queue, water, spacing, physics, {fluid_bodies(bodies), part, parts});
}

void Case::check_water(bf::Queue& queue, const bf::Fluid& fluid) const {
  if (water.empty() || bodies.empty()) return;
  std::vector<bool> is_wet(water.size());
  bool has_seen_all = fluid.total_size() == 0;
  fluid.download_by_id(queue, fluid.arrays().positions, [&](std::span<const bf::Point3f> piece) {
    has_seen_all = true;
    for (std::size_t i = 0; i < water.size(); ++i) {
      const bf::Box3f block = bf::water_lattice(water[i].box, spacing, physics).box;
      is_wet[i] = is_wet[i] ||
                  std::ranges::any_of(piece, [&](const bf::Point3f& p) { return holds(block, p); });
    }
  });
  const auto dry = static_cast<std::size_t>(std::ranges::find(is_wet, false) - is_wet.begin());
  if (!has_seen_all || dry == water.size()) return;
  throw formats::FileError{
      files.front(),
      water[dry].inside
          ? "water: no place of this block is inside that body; is its mesh in metres, and closed?"
          : "water: the bodies leave no room for this block; are their meshes in metres? If one is "
            "the water's vessel, say so by inside = \"NAME\"",
      water_lines[dry]};
}

void Case::add_walls(bf::Queue& queue, bf::Fluid& fluid) const {
  if (!bodies.empty()) fluid.set_bodies(queue, fluid_bodies(bodies));
  if (tank && !is_at_rest(tank->motion)) fluid.set_tank_motion(queue, tank->motion, tank->pivot);
}

Case case_of(scenes::FluidScene scene) {
  return {.spacing = scene.spacing,
          .box = scene.box,
          .physics = {.box = scene.box},
          .particles = {std::move(scene.positions), std::move(scene.pressures)}};
}

std::vector<bf::FluidPose> poses_of(bf::Queue& queue, const bf::Fluid& fluid) {
  bf::Buffer<bf::FluidPose> poses{queue, fluid.body_count() + 1};
  fluid.poses(queue, poses);
  return bf::to_host(queue, poses);
}

double steps_within(const bf::Fluid& fluid, double seconds) {
  const bf::FluidOptions& options = fluid.options();
  const double h = 0.5 * options.support * fluid.spacing();
  const double longest_step =
      1.00001 * options.courant_number * h / options.sound_speed.value_or(0);
  return std::max(std::ceil(seconds / longest_step), 1.0);
}

}  // namespace cases
