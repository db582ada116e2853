#include <bifold/fluid.hpp>

#include <cmath>
#include <memory>

#include "fluid_scenes.hpp"
#include "orbit.hpp"
#include "renderer.hpp"
#include "viewer_scenes.hpp"

namespace viewer {
namespace {

/// Between two frames, in seconds. The surge crosses the tank in about a hundred.
constexpr double frame_time = 0.002;
constexpr float top_speed = 1.8F;  // m/s

struct DamBreak {
  bf::Fluid fluid;
  Orbit orbit;
  double time = 0;
};

}  // namespace

Scene fluid(bf::Queue& queue, std::optional<std::size_t> particles) {
  const std::size_t n =
      particles.value_or(queue.device().info().kind == bf::DeviceKind::gpu ? 54'000 : 1'024);
  const scenes::FluidScene start = scenes::dam_break(n);
  const bf::Box3f tank = start.box;
  const float radius = render::particle_radius * start.spacing;
  const auto dam = std::make_shared<DamBreak>(
      DamBreak{start.start(queue, bf::Arithmetic::strict),
               {.target = {tank.high.x / 2, 0.3F * tank.high.y, tank.high.z / 2},
                .size = 0.62F * tank.high.x,
                .turn = 0.4F}});
  const auto renderer =
      std::make_shared<render::Renderer>(queue, render::Lighting{.shadow_bias = 0.05F * radius});
  renderer->set_tank(tank, 0);
  return {.draw =
              [=](bf::Queue& on, const Frame& frame) {
                dam->time = frame_time * frame.number;
                dam->fluid.advance_to(on, dam->time);
                const bf::FluidArrays& arrays = dam->fluid.arrays();
                renderer->set_particles(on,
                                        {arrays.positions, arrays.velocities, radius, top_speed});
                renderer->draw(on, dam->orbit.camera(), frame.image);
              },
          .react = [=](const Input& input) { dam->orbit.react(input); },
          .status = [=] { return std::to_string(std::lround(1000 * dam->time)) + " ms"; }};
}

}  // namespace viewer
