// A fluid with stages of the user's own. A cube of water is run twice in the same box: with
// Bifold's stages, and then with our integrator and no `box` stage, so that it falls through the
// floor.
#include <bifold/bifold.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <iomanip>
#include <iostream>
#include <string_view>
#include <vector>

#include "kernels.hpp"

namespace bf = bifold;

namespace {

constexpr float spacing = 0.05F;  // m
constexpr double duration = 0.5;  // s

/// Six particles along each side, on the floor of a box 1 m wide.
bf::Fluid cube_of_water(bf::Queue& queue) {
  const auto middle = [](int cell) { return spacing * (static_cast<float>(cell % 6) + 0.5F); };
  std::vector<bf::Point3f> positions;
  positions.reserve(216);
  for (int i = 0; i < 216; ++i) positions.push_back({middle(i), middle(i / 6), middle(i / 36)});

  // The default sound speed allows only for a fall within the box.
  const bf::Box3f box{{0, 0, 0}, {1, 1, 1}};
  return {queue, {positions}, spacing, {.box = box, .sound_speed = 50}};
}

void use_own_integrator(bf::Queue& queue, bf::Fluid& fluid) {
  using Vectors = bf::Span<bf::Point3f>;
  using Numbers = bf::Span<float>;
  const auto leapfrog = bf::Program{queue.device(), kernels::leapfrog}
                            .kernel<Numbers, Vectors, Numbers, Vectors, Vectors, Numbers, Numbers,
                                    float, std::uint32_t>("leapfrog");

  // Each step sorts the particles, and an attached array goes with them.
  const Numbers last_changes =
      fluid.attach<float>(queue, "last changes", std::vector<float>(fluid.size()));
  const float mass = fluid.particle_mass();
  fluid.replace(bf::FluidStage::integrate,
                [=](bf::Queue& on, const bf::FluidArrays& arrays, const Numbers& time_step) {
                  const std::size_t n = arrays.ids.size();
                  leapfrog(on, n, time_step, arrays.forces, arrays.density_rates, arrays.positions,
                           arrays.velocities, arrays.densities, last_changes, mass, n);
                });
}

void run(bf::Queue& queue, bf::Fluid& fluid, std::string_view label) {
  fluid.advance_to(queue, duration);
  const std::vector<bf::Point3f> positions = bf::to_host(queue, fluid.arrays().positions);
  const auto fallen = std::ranges::count_if(positions, [](bf::Point3f p) { return p.y < 0; });
  const float heights = bf::host::reduce(positions).y;
  std::cout << label << ": " << fallen << " of " << fluid.size()
            << " particles are below the floor, and the mean height is " << std::fixed
            << std::setprecision(2) << heights / static_cast<float>(fluid.size()) << " m\n";
}

}  // namespace

int main() try {
  bf::Queue queue{bf::default_device()};
  bf::Fluid held = cube_of_water(queue);
  run(queue, held, "Bifold's stages");

  bf::Fluid falling = cube_of_water(queue);
  use_own_integrator(queue, falling);
  falling.replace(bf::FluidStage::box, {});
  run(queue, falling, "our stages");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
