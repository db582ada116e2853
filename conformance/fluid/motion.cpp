// Bodies and tanks in prescribed motion.

#include <numbers>

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/motion");

constexpr f64 one_turn = 2 * std::numbers::pi;

bf::Fluid dry_fluid(bf::Queue& queue, const bf::FluidMotion& motion, Point3f center = {}) {
  bf::Fluid fluid{queue, {}, pitch, {.sound_speed = 2}};
  const Mesh sheet = sheet_at(0, 0, 1);
  fluid.set_bodies(queue,
                   std::array{bf::FluidBody{sheet.vertices, sheet.triangles, center, motion}});
  return fluid;
}

/// By Rodrigues' formula.
Vector rotated(Vector rotation, Vector arm) {
  const f64 angle = magnitude(rotation);
  if (angle == 0) return arm;
  const Vector axis = (1 / angle) * rotation;
  return (std::cos(angle) * arm) + (std::sin(angle) * crossed(axis, arm)) +
         ((1 - std::cos(angle)) * inner(axis, arm) * axis);
}

TEST_CASE("a body follows the sum of its table and sinusoids from its start and through its ramp") {
  bf::Queue queue{device()};
  const Point3f center{1, 2, 3};
  bf::Fluid fluid =
      dry_fluid(queue,
                {.table = {{0}, {2, {2, 0, -1}, {0, 4, 0}}},
                 .sinusoids = {{0.7, {0, 0.3, 0}, {0.5, 0, 0}, 1}, {0.4, {0.1, 0, 0}, {0, 0, 0.2}}},
                 .start = 0.25,
                 .ramp = 0.5},
                center);
  const auto place_of = [&](Vector arm, f64 time) {
    const f64 t = std::max(time - 0.25, 0.0), s = std::min(t / 0.5, 1.0);
    const f64 grown = s * s * s * (10 - (15 * s) + (6 * s * s)), row = std::min(t, 2.0);
    const f64 first = std::sin((one_turn * t / 0.7) + 1), second = std::sin(one_turn * t / 0.4);
    return center + (grown * Vector{row + (0.1 * second), 0.3 * first, -row / 2}) +
           rotated(grown * Vector{0.5 * first, 2 * row, 0.2 * second}, arm);
  };
  for (const f64 time : {0.0, 0.2, 0.3, 0.45, 0.7, 1.1, 2.0, 2.6}) {
    CAPTURE(time);
    fluid.advance_to(queue, time);
    const bf::FluidPose pose = poses_of(queue, fluid).front();
    CHECK(pose.center == center);
    for (const Vector arm : {Vector{}, {1, 0, 0}, {0, 1, 0}}) {
      const Vector lever = turned(pose, arm);
      CHECK_LT(magnitude(pose.position + lever - place_of(arm, time)), 1e-5);
      const Vector velocity = 5e5 * (place_of(arm, time + 1e-6) - place_of(arm, time - 1e-6));
      CHECK_LT(magnitude(pose.velocity + crossed(pose.angular_velocity, lever) - velocity), 1e-4);
    }
  }
}

TEST_CASE("a table passes through its rows and never beyond them") {
  bf::Queue queue{device()};
  const std::vector<bf::FluidKeyframe> table{{0.1, {1, 0, 0}},    {0.2, {1, 0, 0}},
                                             {0.25, {3, 0, 0}},   {0.6, {3.1, 0, 0}},
                                             {0.7, {-0.5, 0, 0}}, {0.8, {-0.5, 0, 0}}};
  bf::Fluid fluid = dry_fluid(queue, {table});
  const auto place_at = [&](f64 time) {
    fluid.advance_to(queue, time);
    return f64{poses_of(queue, fluid).front().position.x};
  };
  CHECK_EQ(place_at(0), 1);
  for (std::size_t row = 1; row < table.size(); ++row) {
    CAPTURE(row);
    const f64 to = table[row].translation[0];
    f64 last = table[row - 1].translation[0];
    for (const f64 part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      const f64 now = place_at(std::lerp(table[row - 1].time, table[row].time, part));
      CHECK_LT(std::abs(std::abs(to - now) + std::abs(now - last) - std::abs(to - last)), 1e-5);
      last = now;
    }
    CHECK_LT(std::abs(last - to), 1e-5);
  }
  CHECK_EQ(place_at(1), -0.5);
}

TEST_CASE("[large] water in a vessel that moves steadily is as it is at rest") {
  bf::Queue queue{device()};
  const Pool pool{{0, 0, 0}, 3, 3, 3};
  const Mesh vessel = cuboid({{0, 0, 0}, {0.3F, 1, 0.3F}});
  const Point3f speed{2, -1, 0.5F};
  const Points velocities(pool.positions.size(), speed);
  bf::Fluid fluid{queue, {pool.positions, velocities, pool.pressures}, pitch, {.sound_speed = 30}};
  const bf::FluidMotion steady{.table = {{0}, {1, {speed.x, speed.y, speed.z}}}};
  fluid.set_bodies(queue, std::array{bf::FluidBody{vessel.vertices, vessel.triangles, {}, steady}});
  fluid.advance_to(queue, 0.2);
  const Vector weight{0, -27 * weight_of_water * std::pow(pitch, 3), 0};
  CHECK_LT(magnitude(mean_loads(queue, fluid, 0.5).front() - weight), 0.03 * magnitude(weight));
  const Vector way = fluid.clock(queue).time * Vector{speed};
  const Points now = by_id(queue, fluid, fluid.arrays().positions);
  for (std::size_t id = 0; id < now.size(); ++id)
    CHECK_LT(magnitude(now[id] - way - pool.positions[id]), 0.25 * pitch);
}

TEST_CASE("a sheet that sweeps by at half the speed of sound lets no particle through") {
  bf::Queue queue{device()};
  const Points drops{{0.3F, 0, 0}, {0.41F, 1, 0}, {0.52F, 0, 1}};
  bf::Fluid fluid{queue, {drops}, pitch, {.gravity = weightless, .sound_speed = 20}};
  const Mesh sheet = sheet_at(0, -1, 2);
  const bf::FluidMotion sweep{.table = {{0}, {1, {10, 0, 0}}}};
  fluid.set_bodies(queue, std::array{bf::FluidBody{sheet.vertices, sheet.triangles, {}, sweep}});
  fluid.advance_to(queue, 0.08);
  for (const Point3f& x : bf::to_host(queue, fluid.arrays().positions)) CHECK_GT(x.x, 0.8);
  for (const Point3f& v : bf::to_host(queue, fluid.arrays().velocities))
    CHECK_LT(magnitude(v - Vector{10, 0, 0}), 1);
}

TEST_CASE("[large] in a moving tank a drop and a body fall as they do outside it") {
  bf::Queue queue{device()};
  const Points drop{{1, 0.5F, -0.5F}};
  const Point3f center{-1, 1, 0.5F}, pivot{0.2F, -0.3F, 0.1F};
  bf::Fluid fluid{queue, {drop}, pitch, {.sound_speed = 60}};
  const Mesh mesh = ball(center, 0.1F, 0);
  fluid.set_bodies(
      queue, std::array{bf::FluidBody{
                 mesh.vertices, mesh.triangles, {}, {}, bf::FluidFloatingOptions{.density = 500}}});
  // The tank is jolted as the sinusoid starts, and as the table starts and ends.
  fluid.set_tank_motion(queue,
                        {.table = {{0.05}, {0.2, {0.1, 0, 0.05}, {0, 0.1, 0}}},
                         .sinusoids = {{1, {0, 0.1, 0}, {0.2, 0, 0.3}}}},
                        pivot);
  fluid.advance_to(queue, 0.3);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  const bf::FluidPose &body = poses[0], &tank = poses[1];
  const auto outside = [&](Vector x) { return tank.position + turned(tank, x - pivot); };
  const Vector fall{0, -9.81 * 0.3 * 0.3 / 2, 0};
  const Point3f now = bf::to_host(queue, fluid.arrays().positions).front();
  CHECK_GT(magnitude(outside(now) - now), 0.3);
  CHECK_LT(magnitude(outside(now) - drop[0] - fall), 0.01);
  CHECK_LT(magnitude(outside(body.position) - center - fall), 0.01);
  for (const Vector arm : {Vector{1, 0, 0}, {0, 1, 0}})
    CHECK_LT(magnitude(turned(tank, turned(body, arm)) - arm), 0.01);
}

// A step makes up for a wrong acceleration in the velocities, so only the forces show one.
TEST_CASE("the force on a drop in a moving tank is that of free fall outside it") {
  bf::Queue queue{device()};
  const Points drop{{0.3F, 0.2F, -0.1F}};
  const Point3f pivot{0.1F, -0.1F, 0.2F};
  bf::Fluid fluid{queue, {drop}, pitch, {.sound_speed = 30}};
  const bf::FluidKeyframe raised{0.25, {0.05, 0, -0.1}, {0, 0.9, 0}};
  fluid.set_tank_motion(queue,
                        {.table = {{0}, {0.02}, raised, {1, raised.translation, raised.rotation}},
                         .sinusoids = {{0.4, {0, 0.1, 0.02}, {0.3, 0, 0.1}, 1}},
                         .ramp = 0.15},
                        pivot);
  const auto outside = [&](Vector x, f64 time) {
    const f64 s = std::min(time / 0.15, 1.0), u = std::clamp((time - 0.02) / 0.23, 0.0, 1.0);
    const f64 grown = s * s * s * (10 - (15 * s) + (6 * s * s)), risen = u * u * (3 - (2 * u));
    const f64 wave = std::sin((one_turn * time / 0.4) + 1);
    return (grown * Vector{0.05 * risen, 0.1 * wave, (0.02 * wave) - (0.1 * risen)}) +
           rotated(grown * Vector{0.3 * wave, 0.9 * risen, 0.1 * wave}, x - pivot);
  };
  Vector x, v;
  fluid.after(FluidStage::gravity, [&](bf::Queue& on, const bf::FluidArrays& arrays, const auto&) {
    x = bf::to_host(on, arrays.positions).front();
    v = bf::to_host(on, arrays.velocities).front();
  });
  for (const f64 time : {0.01, 0.05, 0.11, 0.17, 0.22, 0.27}) {
    CAPTURE(time);
    fluid.advance_to(queue, time);
    const Vector force = bf::to_host(queue, fluid.arrays().forces).front();
    const auto after = [&](f64 t) {
      return outside(x + (t * v) + ((t * t / 2 / fluid.particle_mass()) * force), time + t);
    };
    const Vector acceleration = 1e10 * (after(1e-5) + after(-1e-5) - (2 * after(0)));
    CHECK_LT(magnitude(acceleration - Vector{0, -9.81, 0}), 1e-3);
  }
}

TEST_CASE("[large] water in a tank that is tilted is as it is under tilted gravity") {
  bf::Queue queue{device()};
  const Pool pool{{0, 0, 0}, 6, 3, 3};
  const auto middle_of_water = [&](bool tilts_tank) {
    const Point3f gravity = tilts_tank ? Point3f{0, -10, 0} : Point3f{-6, -8, 0};
    bf::Fluid fluid{
        queue,
        pool.start(),
        pitch,
        {.box = bf::Box3f{{0, 0, 0}, {0.6F, 1, 0.3F}}, .gravity = gravity, .sound_speed = 30}};
    if (tilts_tank) fluid.set_tank_motion(queue, {.table = {{0, {}, {0, 0, std::atan2(6, 8)}}}});
    fluid.advance_to(queue, 0.4);
    return mean_of(bf::to_host(queue, fluid.arrays().positions));
  };
  const Vector wanted = middle_of_water(false);
  CHECK_LT(wanted.x, 0.25);
  CHECK_LT(magnitude(middle_of_water(true) - wanted), 0.02 * pitch);
}

TEST_CASE("a default sound speed rises to ten times a motion's top speed") {
  bf::Queue queue{device()};
  const Points drop{{0.5F, 0.05F, 0.5F}};
  const Mesh sheet = sheet_at(0, 0, 1);
  for (const bool moves_tank : {false, true}) {
    bf::Fluid fluid{queue, {drop}, pitch, {.box = bf::Box3f{{0, 0, 0}, {1, 1, 1}}}};
    const bf::FluidMotion shake{.sinusoids = {{one_turn / 100, {0.05, 0, 0}}}};
    const bf::FluidBody body{sheet.vertices, sheet.triangles, {}, shake};
    moves_tank ? fluid.set_tank_motion(queue, shake) : fluid.set_bodies(queue, {&body, 1});
    CHECK_EQ(fluid.options().sound_speed.value_or(0), doctest::Approx{50});
  }
}

TEST_CASE("[strict] a harbour has the same bits on every device and in replays") {
  bf::Queue queue{device()};
  for (const bool is_periodic : {false, true}) {
    CAPTURE(is_periodic);
    bf::Fluid plain = harbour(queue, is_periodic), replayed = harbour(queue, is_periodic);
    bf::Buffer<bf::FluidPose> poses{queue, 4};
    const bf::Graph step = bf::capture(queue, [&] {
      replayed.step(queue);
      replayed.poses(queue, poses);
    });
    take_steps(queue, plain, 40);
    step.replay(queue, 20);
    replayed.step(queue);
    step.replay(queue, 19);
    check_bits(state_of(queue, replayed), state_of(queue, plain));
    check_bits(bf::to_host(queue, poses), poses_of(queue, plain));
    const bf::FluidPose block = poses_of(queue, plain)[1];
    CHECK_GT(block.position.x - block.center.x, 0.02);  // the paddle has pushed it
    digest(state_of(queue, plain));
    digest(loads_of(queue, plain));
  }
}

TEST_CASE("a fluid refuses a bad motion and keeps the one that it has") {
  bf::Queue queue{device()};
  bf::Fluid fluid = dry_fluid(queue, {.table = {{0}, {1, {1, 0, 0}}}});
  const Mesh sheet = sheet_at(0, 0, 1);
  const auto refuses = [&](const std::string& cause, const bf::FluidMotion& motion) {
    const bf::FluidBody body{sheet.vertices, sheet.triangles, {}, motion};
    CHECK_REFUSED(bf::InvalidArgument, "Fluid::set_bodies: " + cause,
                  fluid.set_bodies(queue, {&body, 1}));
    CHECK_REFUSED(bf::InvalidArgument, "Fluid::set_tank_motion: " + cause,
                  fluid.set_tank_motion(queue, motion));
  };
  refuses("the table's times must rise, but row 2 has 1 after 1", {.table = {{0}, {1}, {1}}});
  refuses("a translation in row 0 is inf",
          {.table = {{0, {0, std::numeric_limits<f64>::infinity(), 0}}}});
  refuses("a rotation in sinusoid 0 is", {.sinusoids = {{1, {}, {std::nan(""), 0, 0}}}});
  refuses("the period of sinusoid 0 is 0", {.sinusoids = {{0}}});
  refuses("the motion's start is -1", {.start = -1});
  refuses("the motion's ramp is -1", {.ramp = -1});
  CHECK_REFUSED(bf::InvalidArgument, "the pivot is not finite",
                fluid.set_tank_motion(queue, {}, {unbounded, 0, 0}));
  bf::Buffer<bf::FluidPose> poses{queue, 1};
  CHECK_REFUSED(bf::InvalidArgument, "the output holds 1 poses, but must hold 2",
                fluid.poses(queue, poses));
  fluid.advance_to(queue, 0.25);
  CHECK_EQ(poses_of(queue, fluid).front().position.x, doctest::Approx{0.25});
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
