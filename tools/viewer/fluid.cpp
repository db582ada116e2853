#include <bifold/fluid.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "fluid_picture.hpp"
#include "fluid_scenes.hpp"
#include "orbit.hpp"
#include "rotation.hpp"
#include "viewer_scenes.hpp"

namespace viewer {
namespace {

bf::Fluid started(bf::Queue& queue, const cases::Case& setup) {
  setup.check_memory(queue.device().info(), 1);
  bf::Fluid fluid{queue, setup.water_share(queue, 0, 1).start(), setup.spacing, setup.physics};
  setup.check_water(queue, fluid);
  setup.add_walls(queue, fluid);
  return fluid;
}

Orbit orbit_round(const bf::Box3f& room) {
  const auto [x, y, z] = cases::widened(room.high) - cases::widened(room.low);
  const bf::vec3d target = cases::widened(room.low) + bf::vec3d{x / 2, 0.3 * y, z / 2};
  return {.target = cases::narrowed(target),
          .size = static_cast<float>(std::max({0.62 * x, 0.62 * z, 0.9 * y})),
          .turn = 0.4F};
}

/// It takes the steps that `bifold fluid` does.
struct CasePlayer {
  CasePlayer(bf::Queue& queue, cases::Case given)
      : setup{std::move(given)},
        fluid{started(queue, setup)},
        picture{queue, setup, fluid},
        orbit{orbit_round(picture.room())} {}

  void advance_past(bf::Queue& queue, double end) {
    while (time < end) {
      const double steps = std::min(cases::steps_within(fluid, end - time), 1000.0);
      for (int step = 0; step < static_cast<int>(steps); ++step) fluid.step(queue);
      time = fluid.clock(queue).time;
    }
  }

  cases::Case setup;
  bf::Fluid fluid;
  cases::FluidPicture picture;
  Orbit orbit;
  double time = 0;
};

/// `frame_time` is the seconds between two frames.
Scene played(bf::Queue& queue, cases::Case setup, double frame_time) {
  const auto player = std::make_shared<CasePlayer>(queue, std::move(setup));
  return {.draw =
              [=](bf::Queue& on, const Frame& frame) {
                player->advance_past(on, std::min(frame_time * frame.number, player->setup.time));
                player->picture.draw(on, player->fluid, player->orbit.camera(), frame.image);
              },
          .react = [=](const Input& input) { player->orbit.react(input); },
          .status = [=] { return std::to_string(std::lround(1000 * player->time)) + " ms"; }};
}

}  // namespace

Scene dam_break(bf::Queue& queue, std::optional<std::size_t> particles) {
  const bool is_gpu = queue.device().info().kind == bf::DeviceKind::gpu;
  cases::Case setup =
      cases::case_of(scenes::dam_break(particles.value_or(is_gpu ? 54'000 : 1'024)));
  setup.time = std::numeric_limits<double>::infinity();
  setup.output.look.range = {0, 1.8F};
  // The surge crosses the tank in about a hundred frames.
  return played(queue, std::move(setup), 0.002);
}

Scene fluid_case(bf::Queue& queue, cases::Case setup) {
  const double frame_time = setup.time / 600;
  return played(queue, std::move(setup), frame_time);
}

}  // namespace viewer
