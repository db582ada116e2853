#include "fluid_scenes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

namespace scenes {
namespace {

namespace bf = bifold;

std::size_t nearest_count(double count) {
  return std::max<std::size_t>(static_cast<std::size_t>(std::llround(count)), 1);
}

// Of Kleefsman's, in metres.
constexpr double reservoir_length = 1.228;
constexpr double reservoir_depth = 0.55;

std::size_t cells_in(double length, std::size_t per_metre) {
  return nearest_count(length * static_cast<double>(per_metre));
}

float as_float(std::size_t count) { return static_cast<float>(count); }

/// A lattice that fills layer by layer, under its own weight. The box is as large as the layers.
FluidScene lattice(std::size_t particles, std::size_t along_x, std::size_t along_z, float spacing) {
  const std::size_t layer = along_x * along_z;
  const std::size_t layers = (particles + layer - 1) / layer;
  const float surface = spacing * as_float(particles) / as_float(layer);
  const bf::FluidOptions water;
  FluidScene scene{
      spacing,
      {{}, {spacing * as_float(along_x), spacing * as_float(layers), spacing * as_float(along_z)}},
      {},
      {}};
  scene.positions.reserve(particles);
  scene.pressures.reserve(particles);
  const auto centre = [&](std::size_t index) { return spacing * (as_float(index) + 0.5F); };
  for (std::size_t i = 0; i < particles; ++i) {
    const float y = centre(i / layer);
    scene.positions.push_back({centre(i % layer / along_z), y, centre(i % along_z)});
    scene.pressures.push_back(water.rest_density * -water.gravity.y * std::max(surface - y, 0.0F));
  }
  return scene;
}

}  // namespace

std::array<bf::Point3f, 8> corners_of(const bf::Box3f& box) {
  const auto& [a, b] = box;
  return {{a,
           {b.x, a.y, a.z},
           {a.x, b.y, a.z},
           {b.x, b.y, a.z},
           {a.x, a.y, b.z},
           {b.x, a.y, b.z},
           {a.x, b.y, b.z},
           b}};
}

bf::Fluid FluidScene::start(bf::Queue& queue, bf::Arithmetic arithmetic) const {
  bf::Fluid fluid{queue,
                  {.positions = positions, .pressures = pressures},
                  spacing,
                  {.box = box, .arithmetic = arithmetic}};
  if (block) fluid.set_obstacles(queue, corners_of(*block), cuboid_faces);
  return fluid;
}

FluidScene dam_break(std::size_t particles) {
  const auto count = static_cast<double>(particles);
  const std::size_t across = nearest_count(std::cbrt(count / 2));
  const std::size_t deep = nearest_count(count / static_cast<double>(2 * across * across));
  FluidScene scene = lattice(particles, across, deep, column_width / as_float(across));
  scene.box.high.x = 6 * column_width;
  scene.box.high.y = 3 * column_width;
  return scene;
}

std::size_t kleefsman_particles(std::size_t across) {
  return cells_in(reservoir_length, across) * cells_in(reservoir_depth, across) * across;
}

FluidScene kleefsman(std::size_t across) {
  FluidScene scene = lattice(kleefsman_particles(across), cells_in(reservoir_length, across),
                             across, 1 / as_float(across));
  scene.box.high = {3.22F, 2.5F, 1};
  for (bf::Point3f& position : scene.positions) position.x = scene.box.high.x - position.x;
  scene.block = {{0.6635F, 0, 0.2985F}, {0.8245F, 0.161F, 0.7015F}};
  return scene;
}

FluidScene tank(std::size_t particles) {
  const std::size_t across = nearest_count(std::cbrt(static_cast<double>(particles)));
  FluidScene scene = lattice(particles, across, across, 0.5F / as_float(across));
  scene.box.high.y *= 1.5F;
  return scene;
}

FluidScene cloud(std::size_t particles) {
  // Rounded, for std::cbrt's last bit differs from one machine to the next.
  const double across = std::round(64 * std::cbrt(5 * static_cast<double>(particles))) / 64;
  FluidScene scene{static_cast<float>(1 / across), {{}, {1, 1, 1}}, {}, {}};
  std::mt19937 bits{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same cloud each time
  const auto uniform = [&] { return static_cast<float>(bits() >> 8U) * 0x1p-24F; };
  scene.positions.resize(particles);
  for (bf::Point3f& position : scene.positions)
    position = {uniform(), (1 + uniform()) / 2, uniform()};
  return scene;
}

}  // namespace scenes
