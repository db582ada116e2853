// Bodies that move freely, and their contacts.

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/floating");

using bf::FluidFloatingOptions;

bf::FluidBody afloat(const Mesh& mesh, const FluidFloatingOptions& floating) {
  return {mesh.vertices, mesh.triangles, {}, {}, floating};
}

constexpr bf::Box3f room{{0, 0, 0}, {4, 2, 1}};

/// With no water.
bf::Fluid dry_room(bf::Queue& queue, std::span<const bf::FluidBody> bodies,
                   Point3f gravity = {0, -9.81F, 0}) {
  bf::Fluid fluid{queue, {}, pitch, {.box = room, .gravity = gravity, .sound_speed = 30}};
  fluid.set_bodies(queue, bodies);
  return fluid;
}

TEST_CASE("a sheared brick has the mass and the inertia of its closed forms") {
  // The sides are 1, 2 and 3, and x is then moved by y.
  Mesh mesh = cuboid({{10, 20, 30}, {11, 22, 33}});
  for (Point3f& vertex : mesh.vertices) vertex.x += vertex.y;
  constexpr f32 mass = 12, xx = 1 + 4, yy = 4, zz = 9, xy = 4;  // second moments
  const std::array wanted{yy + zz, -xy, 0.0F, -xy, xx + zz, 0.0F, 0.0F, 0.0F, xx + yy};
  for (const std::size_t flipped : {0U, 5U, 12U}) {
    CAPTURE(flipped);
    Mesh given = mesh;
    for (auto& [a, b, c] : std::span{given.triangles}.first(flipped)) std::swap(a, b);
    for (const auto& floating :
         {FluidFloatingOptions{.density = 2}, FluidFloatingOptions{.mass = mass}}) {
      const bf::FluidMassProperties found = bf::mass_properties(afloat(given, floating));
      CHECK_EQ(found.mass, doctest::Approx{mass});
      CHECK_LT(magnitude(found.center - Vector{31.5, 21, 31.5}), 1e-5);
      for (std::size_t i = 0; i < wanted.size(); ++i)
        CHECK_EQ(found.inertia.at(i), doctest::Approx{wanted.at(i)});
    }
  }
}

TEST_CASE("[large] a tumbling body keeps its angular momentum and falls along a parabola") {
  bf::Queue queue{device()};
  const Mesh brick = cuboid({{-0.1F, -0.2F, -0.3F}, {0.1F, 0.2F, 0.3F}});
  const bf::FluidBody body =
      afloat(brick, {.mass = 3, .velocity = {1, 4, 0}, .angular_velocity = {1, 10, 1}});
  bf::Fluid fluid{queue, {}, pitch, {.sound_speed = 30}};
  fluid.set_bodies(queue, {&body, 1});
  const auto angular_momentum = [&] {
    const bf::FluidPose pose = poses_of(queue, fluid).front();
    Vector sum;
    for (const auto& [axis, moment] :
         {std::pair{Vector{1, 0, 0}, 0.13}, {{0, 1, 0}, 0.1}, {{0, 0, 1}, 0.05}})
      sum = sum + (moment * inner(turned(pose, axis), pose.angular_velocity) * turned(pose, axis));
    return sum;
  };
  const Vector before = angular_momentum();
  fluid.advance_to(queue, 0.8);
  CHECK_LT(magnitude(angular_momentum() - before), 0.01 * magnitude(before));
  const bf::FluidPose pose = poses_of(queue, fluid).front();
  CHECK_LT(turned(pose, {0, 1, 0}).y, 0.5);  // about its middle axis it is unstable
  CHECK_LT(magnitude(pose.position - Vector{0.8, (4 * 0.8) - (9.81 * 0.8 * 0.8 / 2), 0}), 0.01);
}

TEST_CASE("[large] a block on a slope sticks or slides as Coulomb's law says") {
  bf::Queue queue{device()};
  const Mesh block = cuboid({{0.2F, 0.5F, 0.3F}, {0.8F, 0.7F, 0.7F}});
  const Mesh on_floor = cuboid({{0.2F, 0, 0.3F}, {0.8F, 0.2F, 0.7F}});
  const Mesh table = cuboid({{-1, -1, -1}, {5, 0.5F, 2}});
  for (const bool is_on_table : {false, true}) {
    for (const f32 friction : {0.0F, 0.25F, 0.75F}) {
      INFO("friction ", friction, ", on a table: ", is_on_table);
      std::vector bodies{
          afloat(is_on_table ? block : on_floor, {.density = 800, .friction = friction})};
      if (is_on_table) bodies.push_back({table.vertices, table.triangles});
      bf::Fluid fluid = dry_room(queue, bodies, {4, -8, 0});
      fluid.advance_to(queue, 0.4);
      const bf::FluidPose pose = poses_of(queue, fluid).front();
      CHECK_LT(std::abs(pose.velocity.x - (0.4 * std::max(4 - (8 * friction), 0.0F))), 0.03);
      CHECK_LT(std::abs(pose.position.y - pose.center.y), 0.3 * pitch);
    }
  }
}

TEST_CASE("[large] a heavy block comes to rest on a light one") {
  bf::Queue queue{device()};
  const Mesh lower = cuboid({{1, 0, 0.2F}, {1.6F, 0.2F, 0.8F}});
  const Mesh upper = cuboid({{1.1F, 0.5F, 0.3F}, {1.5F, 0.7F, 0.7F}});
  bf::Fluid fluid =
      dry_room(queue, std::array{afloat(lower, {.density = 20}), afloat(upper, {.density = 8000})});
  f32 lowest = unbounded, falling = 0, rising = 0;
  while (fluid.clock(queue).time < 0.4) {
    fluid.step(queue);
    const bf::FluidPose pose = poses_of(queue, fluid)[1];
    lowest = std::min(lowest, pose.position.y);
    falling = std::max(falling, -pose.velocity.y);
    rising = std::max(rising, pose.velocity.y);
  }
  MESSAGE("the contacts give way by ", (0.3F - lowest) / pitch, " spacings, and return ",
          rising / falling, " of ", falling, " m/s");
  CHECK_LT(0.3F - lowest, 0.6 * pitch);
  CHECK_LT(rising, 0.5 * falling);
  fluid.advance_to(queue, 1);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  CHECK_LT(magnitude(poses[0].position - Vector{1.3, 0.1, 0.5}), 0.1 * pitch);
  CHECK_LT(magnitude(poses[1].position - Vector{1.3, 0.3, 0.5}), 0.3 * pitch);
  for (const bf::FluidPose& pose : poses) CHECK_LT(magnitude(pose.velocity), 0.01);
}

TEST_CASE("a block that strikes a sheet at most of the speed of sound stays on its side") {
  bf::Queue queue{device()};
  const Mesh block = cuboid({{1, 0.8F, 0.3F}, {1.4F, 1.2F, 0.7F}}), sheet = sheet_at(2, -1, 3);
  bf::Fluid fluid = dry_room(queue,
                             std::array{afloat(block, {.mass = 1, .velocity = {25, 0, 0}}),
                                        bf::FluidBody{sheet.vertices, sheet.triangles}},
                             weightless);
  fluid.advance_to(queue, 0.15);
  CHECK_LT(poses_of(queue, fluid).front().position.x, 1.8);
}

TEST_CASE("two bodies that collide keep their momentum and do not pass through each other") {
  bf::Queue queue{device()};
  const Mesh one = cuboid({{1, 0.8F, 0.3F}, {1.4F, 1.2F, 0.7F}});
  const Mesh other = cuboid({{1.6F, 0.9F, 0.4F}, {1.8F, 1.1F, 0.6F}});
  bf::Fluid fluid = dry_room(
      queue,
      std::array{afloat(one, {.mass = 3, .velocity = {2, 0, 0}}), afloat(other, {.mass = 1})},
      weightless);
  fluid.advance_to(queue, 0.25);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  const Vector momentum = (3 * Vector{poses[0].velocity}) + poses[1].velocity;
  CHECK_LT(magnitude(momentum - Vector{6, 0, 0}), 1e-3);
  CHECK_GT(poses[1].position.x - poses[0].position.x, 0.3);
  CHECK_LT(poses[1].velocity.x - poses[0].velocity.x, 0.3);  // next to no bounce
}

TEST_CASE("[large] bodies that strike each other at their edges and tips part again") {
  bf::Queue queue{device()};
  const Points misses = scattered(12, 0.2F, 3), spins = scattered(misses.size(), 20, 4);
  std::vector<Mesh> meshes;
  meshes.reserve(2 * misses.size());
  std::vector<bf::FluidBody> bodies;
  for (std::size_t i = 0; i < misses.size(); ++i) {
    const f32 z = 10 * static_cast<f32>(i);
    const Mesh& spike = meshes.emplace_back(ball({-0.25F, misses[i].y, z + misses[i].z}, 0.2F, 0));
    bodies.push_back(
        afloat(spike, {.mass = 1, .velocity = {10, 0, 0}, .angular_velocity = spins[i]}));
    const Mesh& block = meshes.emplace_back(cuboid({{0, -0.4F, z - 0.4F}, {0.4F, 0, z}}));
    bodies.push_back({block.vertices, block.triangles});
  }
  // Gravity draws each spike off again, unless it has caught on its block.
  bf::Fluid fluid{queue, {}, pitch, {.gravity = {-100, 0, 0}, .sound_speed = 60}};
  fluid.set_bodies(queue, bodies);
  fluid.advance_to(queue, 0.3);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  for (std::size_t i = 0; i < misses.size(); ++i) CHECK_LT(poses[2 * i].position.x, -1);
}

TEST_CASE("a locked freedom keeps its velocity") {
  bf::Queue queue{device()};
  const Mesh block = cuboid({{1, 1, 0.4F}, {1.4F, 1.2F, 0.6F}});
  bf::Fluid fluid = dry_room(queue,
                             std::array{afloat(block, {.mass = 1,
                                                       .velocity = {0, 0.5F, 0},
                                                       .angular_velocity = {1, 2, 3},
                                                       .locked_translation = {false, true, false},
                                                       .locked_rotation = {false, false, true}})},
                             {2, -8, 0});
  fluid.advance_to(queue, 0.1);
  const bf::FluidPose pose = poses_of(queue, fluid).front();
  CHECK_LT(magnitude(pose.velocity - Vector{0.2, 0.5, 0}), 1e-5);
  CHECK_EQ(pose.angular_velocity.z, 3);
  CHECK_NE(pose.angular_velocity.x, 1);
}

TEST_CASE("water that strikes a body gives it the momentum that it loses") {
  bf::Queue queue{device()};
  const Points positions = stacked(up_to(27), 3, 3), velocities(positions.size(), {2, 0, 0});
  bf::Fluid fluid{
      queue, {positions, velocities}, pitch, {.gravity = weightless, .sound_speed = 20}};
  const Mesh block = cuboid({{0.35F, -0.1F, -0.1F}, {0.55F, 0.5F, 0.4F}});
  constexpr f32 mass = 100;
  fluid.set_bodies(queue, std::array{afloat(block, {.mass = mass})});
  fluid.advance_to(queue, 0.15);
  const f64 water = fluid.particle_mass() * static_cast<f64>(fluid.size());
  const Vector lost =
      water * (Vector{2, 0, 0} - mean_of(bf::to_host(queue, fluid.arrays().velocities)));
  CHECK_GT(lost.x, 0.2 * water);
  const Vector gained = mass * Vector{poses_of(queue, fluid).front().velocity};
  CHECK_LT(magnitude(gained - lost), 0.01 * lost.x);
}

TEST_CASE("[slow] a light raft rides on the water and a stone sinks to the floor") {
  bf::Queue queue{device()};
  const Mesh raft = cuboid({{0.4F, 0.8F, 0.4F}, {1.2F, 1, 1.2F}});
  const Mesh stone = cuboid({{1.8F, 0.8F, 0.6F}, {2.2F, 1.2F, 1}});
  const Pool pool{{0, 0, 0}, 26, 8, 16};
  bf::Fluid fluid{queue, pool.start(), pitch, {.box = bf::Box3f{{0, 0, 0}, {2.6F, 2, 1.6F}}}};
  fluid.set_bodies(queue,
                   std::array{afloat(raft, {.density = 10}), afloat(stone, {.density = 2500})});
  while (fluid.clock(queue).time < 8) take_steps(queue, fluid, 200);
  const std::vector<bf::FluidPose> poses = poses_of(queue, fluid);
  const f64 level = 0.8 + (0.4 * 0.4 * 0.4 / (2.6 * 1.6));
  CHECK_LT(std::abs(poses[0].position.y - 0.1 - level), pitch);  // its draught is not resolved
  CHECK_LT(magnitude(poses[0].velocity), 0.2);
  CHECK_LT(poses[1].position.y, 0.2 + (0.25 * pitch));
}

TEST_CASE("a body that passes the speed of sound stops the fluid and is named") {
  bf::Queue queue{device()};
  const Mesh still = sheet_at(5, 0, 1), block = cuboid({{0, 0, 0}, {1, 1, 1}});
  bf::Fluid fluid{queue, {}, pitch, {.sound_speed = 1}};
  fluid.set_bodies(queue, std::array{bf::FluidBody{still.vertices, still.triangles},
                                     afloat(block, {.mass = 1, .velocity = {0, -0.9F, 0}})});
  CHECK_FAULT(queue, "The index is the body's", 1, fluid.step(queue));
}

TEST_CASE("a floating body may start against another body, but not through it") {
  bf::Queue queue{device()};
  bf::Fluid fluid = dry_room(queue, {});
  const Mesh raft = cuboid({{1, 1, 0.2F}, {1.6F, 1.2F, 0.8F}});
  const auto set_beside = [&](const Mesh& other) {
    fluid.set_bodies(queue, std::array{bf::FluidBody{other.vertices, other.triangles},
                                       afloat(raft, {.density = 500})});
  };
  const Mesh pile = cuboid({{1.1F, 0, 0.5F}, {1.12F, 2, 0.52F}});
  const Mesh quay = cuboid({{1.5F, -1, -1}, {3, 3, 2}});
  for (const Mesh& other : {pile, quay, sheet_at(1.2F, -5, 5)})
    CHECK_REFUSED(bf::InvalidArgument, "body 1 floats, but body 0 cuts into it", set_beside(other));
  CHECK_EQ(fluid.body_count(), 0);
  for (const Mesh& other : {cuboid({{1, 0, 0.2F}, {1.6F, 1, 0.8F}}), cuboid(room)}) {
    set_beside(other);
    CHECK_EQ(fluid.body_count(), 2);
  }
}

TEST_CASE("a fluid refuses a body that could not float") {
  bf::Queue queue{device()};
  bf::Fluid fluid = dry_room(queue, {});
  const Mesh block = cuboid({{1, 1, 0.4F}, {1.4F, 1.2F, 0.6F}});
  const auto refuses = [&](const std::string& cause, const bf::FluidBody& body) {
    CHECK_REFUSED(bf::InvalidArgument, cause, fluid.set_bodies(queue, {&body, 1}));
  };
  refuses("needs either a density or a mass", afloat(block, {}));
  refuses("needs either a density or a mass", afloat(block, {.density = 1, .mass = 1}));
  refuses("the density is -1", afloat(block, {.density = -1}));
  refuses("the mass is 0", afloat(block, {.mass = 0}));
  refuses("the friction is -1", afloat(block, {.mass = 1, .friction = -1}));
  refuses("the velocity is not finite", afloat(block, {.mass = 1, .velocity = {unbounded, 0, 0}}));
  using Tensor = std::array<f32, 9>;
  refuses("least principal moment",
          afloat(block, {.mass = 1, .inertia = Tensor{1, 2, 0, 2, 1, 0, 0, 0, 1}}));
  refuses("the inertia is not symmetric",
          afloat(block, {.mass = 1, .inertia = Tensor{2, 1, 0, 0, 2, 0, 0, 0, 2}}));
  refuses("needs triangles", afloat({}, {.mass = 1}));
  refuses("m beyond it along z", afloat(cuboid({{1, 1, 0.5F}, {2, 2, 1.5F}}), {.mass = 1}));
  refuses("cannot both float and have a prescribed motion",
          {block.vertices, block.triangles, {}, {.table = {{0}}}, FluidFloatingOptions{.mass = 1}});
  Mesh open = block;
  open.triangles.pop_back();
  refuses("give the body a mass and an inertia", afloat(open, {.density = 500}));
  CHECK_EQ(fluid.body_count(), 0);
  CHECK_REFUSED(bf::InvalidArgument, "mass_properties: the body does not float",
                bf::mass_properties({block.vertices, block.triangles}));
  fluid.set_bodies(
      queue, std::array{afloat(open, {.mass = 1, .inertia = Tensor{1, 0, 0, 0, 1, 0, 0, 0, 1}})});
  CHECK_EQ(fluid.body_count(), 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
