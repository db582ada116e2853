// Water at rest must stay so, whatever its walls are made of.

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/still_water");

/// Twice the mean height of the particles that `counts` takes, in spacings.
template <class Counts>
f64 level_of(bf::Queue& queue, const bf::Fluid& fluid, const Counts& counts) {
  Points points = bf::to_host(queue, fluid.arrays().positions);
  std::erase_if(points, std::not_fn(counts));
  return 2 * mean_of(points).y / pitch;
}

f64 level_of(bf::Queue& queue, const bf::Fluid& fluid) {
  return level_of(queue, fluid, [](const Point3f&) { return true; });
}

TEST_CASE("[large] a puddle keeps its pressure on the floor and on a ledge") {
  bf::Queue queue{device()};
  for (const bool is_on_ledge : {false, true}) {
    for (const int layers : {1, 2}) {
      INFO(layers, " layers, on a ledge: ", is_on_ledge);
      const Pool pool{{0, 0, 0}, 5, layers, 5};
      bf::Fluid fluid{queue,
                      pool.start(),
                      pitch,
                      {.box = bf::Box3f{{0, is_on_ledge ? -0.2F : 0, 0}, {0.5F, 1, 0.5F}}}};
      const Mesh ledge = cuboid({{-1, -1, -1}, {1, 0, 1}});
      if (is_on_ledge) fluid.set_obstacles(queue, ledge.vertices, ledge.triangles);
      fluid.advance_to(queue, 1);
      bf::Buffer<f32> pressures{queue, fluid.size()};
      fluid.pressures(queue, pressures);
      const std::vector<f32> found = by_id(queue, fluid, pressures.span());
      // The top layer of SPH water has the pressure of a little more than its depth.
      for (std::size_t id = 0; id < found.size(); ++id)
        REQUIRE_LT(std::abs(found[id] - pool.pressures[id]), 0.4 * weight_of_water * pitch);
      bf::Buffer<bf::FluidSample> samples{queue, 2};
      fluid.sample(queue, bf::to_device(queue, Points{{0.25F, 0, 0.25F}, {0, 0, 0}}), samples);
      for (const bf::FluidSample& sample : bf::to_host(queue, samples))
        CHECK_LT(std::abs((sample.pressure / (weight_of_water * pitch)) - static_cast<f32>(layers)),
                 0.24);
    }
  }
}

TEST_CASE("a drop comes to rest half a spacing above a dry floor") {
  bf::Queue queue{device()};
  const Points drop{{0, 5 * pitch, 0}};
  const Mesh floor = cuboid({{-1, -0.1F, -1}, {1, 0, 1}});
  for (const bool has_box : {true, false}) {
    bf::Fluid fluid{
        queue,
        {drop},
        pitch,
        {.box = has_box ? std::optional{bf::Box3f{{-1, 0, -1}, {1, 1, 1}}} : std::nullopt}};
    if (!has_box) fluid.set_obstacles(queue, floor.vertices, floor.triangles);
    fluid.advance_to(queue, 0.4);
    CHECK_LT(std::abs((bf::to_host(queue, fluid.arrays().positions).front().y / pitch) - 0.5),
             0.01);
  }
}

TEST_CASE("[large] water falls from a lid") {
  bf::Queue queue{device()};
  const Mesh deck = cuboid({{-1, 2, -1}, {2, 3, 2}});
  for (const bool is_body : {false, true}) {
    for (const int layers : {1, 2}) {
      INFO(layers, " layers, under a body: ", is_body);
      const Pool film{{0, 2 - (static_cast<f32>(layers) * pitch), 0}, 4, layers, 4};
      bf::Fluid fluid{queue,
                      {film.positions},
                      pitch,
                      {.box = bf::Box3f{{0, 0, 0}, {0.4F, is_body ? 3.0F : 2.0F, 0.4F}}}};
      if (is_body) fluid.set_obstacles(queue, deck.vertices, deck.triangles);
      fluid.advance_to(queue, 0.3);
      const f64 fallen =
          mean_of(film.positions).y - mean_of(bf::to_host(queue, fluid.arrays().positions)).y;
      CHECK_GT(fallen, 0.75 * 9.81 * 0.3 * 0.3 / 2);
    }
  }
}

TEST_CASE("[large] water that fills a closed mesh keeps its pressure") {
  bf::Queue queue{device()};
  const Pool pool{{0, 0, 0}, 3, 3, 3};
  const std::vector<f32> pressures(pool.positions.size(), 2000);
  bf::Fluid fluid{queue,
                  {.positions = pool.positions, .pressures = pressures},
                  pitch,
                  {.gravity = weightless, .sound_speed = 25}};
  const Mesh tank = cuboid({{0, 0, 0}, {0.3F, 0.3F, 0.3F}});
  fluid.set_obstacles(queue, tank.vertices, tank.triangles);
  fluid.advance_to(queue, 2);
  bf::Buffer<f32> found{queue, fluid.size()};
  fluid.pressures(queue, found);
  CHECK_LT(std::ranges::max(bf::to_host(queue, found)), 2400);
}

TEST_CASE("[large] a mesh on or near the box is one wall") {
  bf::Queue queue{device()};
  const Pool pool{{0, 0, 0}, 4, 3, 4};
  const Mesh tank = cuboid({{0, 0, 0}, {0.4F, 1, 0.4F}});
  for (const f32 gap : {0.0F, 0.1F * pitch, 0.5F * pitch}) {
    CAPTURE(gap);
    bf::Fluid fluid{queue,
                    pool.start(),
                    pitch,
                    {.box = bf::Box3f{{-gap, -gap, -gap}, {0.4F + gap, 1, 0.4F + gap}}}};
    const bf::FluidBody body{tank.vertices, tank.triangles};
    fluid.set_bodies(queue, std::array{body, body});
    fluid.advance_to(queue, 0.6);
    CHECK_LT(std::abs(level_of(queue, fluid) - 3), 0.1);
  }
}

void check_parted_pools(int deep, int shallow, int width, f64 seconds) {
  bf::Queue queue{device()};
  const f32 middle = static_cast<f32>(width) * pitch;
  Pool pools{{0, 0, 0}, width, deep, 4};
  pools.add({{middle, 0, 0}, width, shallow, 4});
  bf::Fluid fluid{
      queue, pools.start(), pitch, {.box = bf::Box3f{{0, 0, 0}, {2 * middle, 2, 0.4F}}}};
  const Mesh sheet = sheet_at(middle, -1, 3);
  fluid.set_obstacles(queue, sheet.vertices, sheet.triangles);
  fluid.advance_to(queue, seconds);
  CHECK_LT(std::abs(level_of(queue, fluid, [&](const Point3f& p) { return p.x < middle; }) - deep),
           0.2);
  CHECK_LT(
      std::abs(level_of(queue, fluid, [&](const Point3f& p) { return p.x > middle; }) - shallow),
      0.2);
}

TEST_CASE("[large] pools that a sheet parts keep their levels") { check_parted_pools(6, 2, 3, 1); }

TEST_CASE("[slow] pools that a sheet parts keep their levels for over a minute") {
  check_parted_pools(12, 4, 8, 80);
}

TEST_CASE("[slow] a column that has collapsed settles within a spacing of its true depth") {
  bf::Queue queue{device()};
  const Pool column{{0, 0, 0}, 6, 12, 5};
  bf::Fluid fluid{queue, column.start(), pitch, {.box = bf::Box3f{{0, 0, 0}, {1.2F, 2, 0.5F}}}};
  while (fluid.clock(queue).time < 12) take_steps(queue, fluid, 200);
  const f64 gain = level_of(queue, fluid) - 6;
  MESSAGE("the water has gained ", gain, " spacings of depth");
  CHECK_LT(std::abs(gain), 1);
}

TEST_CASE("[large] a slosh far from the origin is as it is there") {
  bf::Queue queue{device()};
  constexpr f32 spacing = 1.0F / 32;  // so that every start is exact
  const auto shift_at = [&](f32 origin) {
    Points positions, velocities;
    for (int i = 0; i < 16 * 4 * 3; ++i) {
      const auto middle = [](int cell) { return (static_cast<f32>(cell) + 0.5F) * spacing; };
      const f32 along = middle(i % 16) * 2;
      positions.push_back({origin + middle(i % 16), middle(i / 16 % 4), middle(i / 64)});
      velocities.push_back({0.4F * along * (1 - along), 0, 0});
    }
    bf::Fluid fluid{queue,
                    {positions, velocities},
                    spacing,
                    {.box = bf::Box3f{{origin, 0, 0}, {origin + 0.5F, 1, 3 * spacing}}}};
    fluid.advance_to(queue, 0.25);
    return mean_of(bf::to_host(queue, fluid.arrays().positions)).x - origin - 0.25;
  };
  const f64 at_origin = shift_at(0);
  CHECK_GT(at_origin, 0.004);
  CHECK_LT(std::abs((shift_at(130'000 * spacing) / at_origin) - 1), 0.02);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
