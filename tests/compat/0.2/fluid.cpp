#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <numbers>
#include <sstream>

#include "compat.hpp"

namespace compat {
namespace {

constexpr float spacing = 0.0625F;
constexpr double saved_at = 0.03125;
constexpr double goes_on_to = 0.125;

const bf::FluidOptions channel{.box = bf::Box3f{{0, 0, 0}, {0.75, 0.75, 0.4375}},
                               .viscosity = 0.5F,
                               .support = 3,
                               .periodic = {false, false, true},
                               .no_slip = true,
                               .free_slip = {true, false, false}};

/// At `goes_on_to`, the ramp is over and the motion is at its table's second row.
bf::FluidMotion motion_along_x(double at_row, double amplitude) {
  return {.table = {bf::FluidKeyframe{.time = 0, .translation = {}, .rotation = {}},
                    {.time = 0.115, .translation = {at_row, 0, 0}},
                    {.time = 1, .translation = {2 * at_row, 0, 0}}},
          .sinusoids = {bf::FluidSinusoid{
              .period = 0.92, .translation = {amplitude, 0, 0}, .rotation = {}, .phase = 0.25}},
          .start = 0.01,
          .ramp = 0.1};
}

double shift_at_end(double at_row, double amplitude) {
  return at_row + (amplitude * std::sin((std::numbers::pi / 4) + 0.25));
}

std::array<bf::Point3f, 8> corners_of(const bf::Box3f& box) {
  std::array<bf::Point3f, 8> corners{};
  for (u32 i = 0; i < 8; ++i) {
    corners.at(i) = {(i & 1U) != 0 ? box.high.x : box.low.x, (i & 2U) != 0 ? box.high.y : box.low.y,
                     (i & 4U) != 0 ? box.high.z : box.low.z};
  }
  return corners;
}

// clang-format off
constexpr std::array<std::array<u32, 3>, 12> box_faces{{
    {0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
    {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}}};
// clang-format on

/// What stored/fluid.bifold was saved from, after it had advanced to `saved_at`. It has a piston, a
/// raft, a shelf, and a crate that rests on the shelf. The whole tank slides.
bf::Fluid flume(bf::Queue& queue) {
  const auto piston = corners_of({{-0.125, -0.125, -0.125}, {0.125, 0.625, 0.5625}});
  const auto raft = corners_of({{0.25, 0.125, 0.125}, {0.5, 0.25, 0.3125}});
  const auto shelf = corners_of({{0.5, 0.375, 0.0625}, {0.75, 0.4375, 0.375}});
  const auto crate = corners_of({{0.5625, 0.4375, 0.125}, {0.6875, 0.5625, 0.25}});
  const bf::FluidFloatingOptions on_rails{
      .mass = 2.0F,
      .inertia = std::array<float, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1},
      .velocity = {0, 0, 0.25},
      .angular_velocity = {0, 0.5, 0},
      .friction = 0.25F,
      .locked_translation = {false, false, true},
      .locked_rotation = {true, true, true}};
  const std::array bodies{
      bf::FluidBody{.vertices = piston,
                    .triangles = box_faces,
                    .center = bf::Point3f{0.125, 0, 0},
                    .motion = motion_along_x(0.004, 0.002)},
      bf::FluidBody{.vertices = raft,
                    .triangles = box_faces,
                    .floating = bf::FluidFloatingOptions{.density = 500.0F}},
      bf::FluidBody{shelf, box_faces},
      bf::FluidBody{.vertices = crate, .triangles = box_faces, .floating = on_rails}};
  const bf::FluidMassProperties solid = bf::mass_properties(bodies[1]);
  expect(about(solid.mass, 2.9296875) && about(solid.center.x, 0.375));
  expect(about(solid.inertia[8], 2.9296875 * (0.0625 + 0.015625) / 12));

  const std::array blocks{bf::WaterBlock{.box = {{0, 0, 0}, {0.75, 0.1875, 0.4375}}, .inside = {}}};
  const bf::WaterLattice lattice = bf::water_lattice(blocks[0].box, spacing, channel);
  expect(lattice.counts == std::array<std::size_t, 3>{12, 3, 7} && lattice.size() == 252);
  expect(about(lattice.box.high.y, 0.1875));
  const bf::WaterParticles water = bf::fill_water(
      queue, blocks, spacing, channel, bf::WaterOptions{.bodies = bodies, .part = 0, .parts = 1});
  // The piston takes 42 places, and the raft 12.
  expect(water.positions.size() == 198 && water.pressures.size() == 198);

  bf::Fluid fluid{queue, water.start(), spacing, channel};
  fluid.set_bodies(queue, bodies);
  fluid.set_tank_motion(queue, motion_along_x(-0.002, 0.001), {0.25, 0, 0});
  fluid.attach<float>(queue, "first pressure", water.pressures);
  return fluid;
}

std::vector<bf::FluidPose> poses_of(bf::Queue& queue, const bf::Fluid& fluid) {
  bf::Buffer<bf::FluidPose> poses{queue, fluid.body_count() + 1};
  fluid.poses(queue, poses);
  return bf::to_host(queue, poses);
}

/// A fluid's numbers by name, as stored/fluid.txt has them on its lines.
using Contents = std::map<std::string, std::vector<float>>;

Contents contents_of(bf::Queue& queue, const bf::Fluid& fluid) {
  Contents all;
  const auto add = [&](const std::string& name, const auto&... values) {
    const auto add_one = [&]<class T>(const T& value) {
      if constexpr (std::same_as<T, bf::Point3f>) {
        all[name].insert(all[name].end(), {value.x, value.y, value.z});
      } else {
        all[name].push_back(static_cast<float>(value));
      }
    };
    (add_one(values), ...);
  };
  const auto add_array = [&](const std::string& name, const auto& array) {
    fluid.download_by_id(queue, array, [&](const auto& piece) {
      for (const auto& value : piece) add(name, value);
    });
  };
  const bf::FluidClock clock = fluid.clock(queue);
  const bf::FluidOptions& options = fluid.options();
  const bf::FluidArrays& arrays = fluid.arrays();
  add("clock", clock.steps, clock.time, clock.time_step);
  add("options", fluid.spacing(), options.gravity, options.rest_density, options.viscosity,
      options.sound_speed.value_or(0), options.support, options.artificial_viscosity,
      options.density_diffusion, options.courant_number);
  add_array("positions", arrays.positions);
  add_array("velocities", arrays.velocities);
  add_array("densities", arrays.densities);
  add_array("forces", arrays.forces);
  add_array("density_rates", arrays.density_rates);
  add_array("open_fractions", arrays.open_fractions);
  add_array("attached", fluid.attached<float>("first pressure"));

  for (const bf::FluidPose& pose : poses_of(queue, fluid)) {
    const auto [x, y, z, w] = pose.orientation;
    add("poses", pose.center, pose.position, x, y, z, w, pose.velocity, pose.angular_velocity);
  }
  bf::Buffer<bf::FluidLoad> loads{queue, fluid.body_count() + 1};
  fluid.loads(queue, loads);
  for (const bf::FluidLoad& load : bf::to_host(queue, loads)) add("loads", load.force, load.torque);
  return all;
}

void write(const std::filesystem::path& path, const Contents& contents) {
  std::ofstream file{path};
  file.precision(9);
  for (const auto& [name, values] : contents) {
    file << name;
    for (const float value : values) file << ' ' << value;
    file << '\n';
  }
}

Contents read(const std::filesystem::path& path) {
  Contents contents;
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) {
    std::istringstream words{line};
    std::string name;
    words >> name;
    for (float value = 0; words >> value;) contents[name].push_back(value);
  }
  return contents;
}

std::string bytes_in(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

/// Any solver must give this, whatever its last bits.
void expect_flume_at_end(bf::Queue& queue, const bf::Fluid& fluid) {
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  expect(poses.size() == 5 && fluid.total_size() == 198);
  expect(about(poses[0].position.x, 0.125 + shift_at_end(0.004, 0.002)));
  expect(about(poses[4].position.x, 0.25 + shift_at_end(-0.002, 0.001)));
  // In free fall, the raft and the crate would have dropped by 7.7 cm.
  expect(about(poses[1].position.y, 0.1875, 0.04) && about(poses[3].position.y, 0.5, 0.04));
  expect(poses[2].position == poses[2].center && about(poses[3].angular_velocity.y, 0.5));
  expect(about(poses[3].position.z, 0.1875 + (0.25 * goes_on_to), 1e-3));

  const auto points = buffer_of<bf::Point3f>(queue, {{0.625, 0.0625, 0.21875}, {0.3F, 0.7F, 0.2F}});
  bf::Buffer<bf::FluidSample> samples{queue, 2};
  bf::Buffer<float> heights{queue, 2};
  fluid.sample(queue, points, samples);
  fluid.wetted_heights(queue, points, heights);
  const std::vector<bf::FluidSample> found = bf::to_host(queue, samples);
  expect(found[0].wetness > 0.75F && about(found[0].pressure, 1200, 1e4) &&
         about(found[0].velocity.y, 0, 0.5));
  expect(found[1].wetness == 0 && about(first_of(queue, heights), 0.1875, spacing));
}

/// Leaves the two files that this release stored, as today's release makes them.
void use_new_flume(bf::Queue& queue) {
  bf::Fluid fluid = flume(queue);
  fluid.advance_to(queue, saved_at);
  fluid.save(queue, "fluid.bifold");
  write("fluid.txt", contents_of(queue, fluid));
  expect(bf::Fluid::load(queue, "fluid.bifold").digest(queue) == fluid.digest(queue));
  fluid.advance_to(queue, goes_on_to);
  expect_flume_at_end(queue, fluid);
}

void use_stored_flume(bf::Queue& queue, const std::filesystem::path& stored) {
  bf::Fluid fluid = bf::Fluid::load(queue, stored / "fluid.bifold");
  const bf::FluidOptions& options = fluid.options();
  expect(options.box == channel.box && options.periodic == channel.periodic && options.no_slip &&
         options.free_slip == channel.free_slip);

  // Poses and loads are computed from what is stored, so they may round in another way.
  Contents found = contents_of(queue, fluid);
  Contents wanted = read(stored / "fluid.txt");
  for (const char* name : {"poses", "loads"}) {
    expect(std::ranges::equal(found.at(name), wanted.at(name), [](float a, float b) {
      return about(a, b, 1e-4 * (1 + std::abs(b)));
    }));
    found.erase(name);
    wanted.erase(name);
  }
  expect(found == wanted);

  // No call shows the other fields, but a release that still writes this format must keep them.
  fluid.save(queue, "again.bifold");
  const std::string again = bytes_in("again.bifold");
  expect(!again.starts_with("bifold fluid 2\n") || again == bytes_in(stored / "fluid.bifold"));

  fluid.advance_to(queue, goes_on_to);
  expect_flume_at_end(queue, fluid);
}

}  // namespace

void use_fluid(bf::Queue& queue, const std::filesystem::path& stored) {
  use_new_flume(queue);
  use_stored_flume(queue, stored);
}

}  // namespace compat
