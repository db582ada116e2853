// fill_water, against lattices that are counted out here. The spacing is a power of two, so that
// places and depths are exact.

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/water");

constexpr f32 eighth = 0.125F;
const bf::FluidOptions basin{
    .box = bf::Box3f{{0, 0, 0}, {2, 2, 1}}, .gravity = {0, -8, 0}, .rest_density = 1000};

/// The places of the basin that `is_wet` takes, with x changing slowest.
Points places_in_basin(const std::function<bool(const Point3f&)>& is_wet) {
  Points places;
  const auto middle = [](int cell) { return eighth * (static_cast<f32>(cell) + 0.5F); };
  for (int i = 0; i < 16 * 16 * 8; ++i) {
    const Point3f place{middle(i / 128), middle(i / 8 % 16), middle(i % 8)};
    if (is_wet(place)) places.push_back(place);
  }
  return places;
}

void check_water(const bf::WaterParticles& water, const Points& places, f32 level) {
  std::vector<f32> pressures;
  for (const Point3f& place : places) pressures.push_back(8000 * (level - place.y));
  CHECK(water.positions == places);
  check_result(water.pressures, pressures);
}

bool is_within(const bf::Box3f& box, const Point3f& place) {
  return count_outside({place}, box) == 0;
}

TEST_CASE("water is rounded to whole spacings from the wall that it touches") {
  bf::Queue queue{device()};
  const std::array blocks{bf::WaterBlock{{{1.3F, 0, 0}, {2, 0.52F, 1}}}};
  check_water(bf::fill_water(queue, blocks, eighth, basin),
              places_in_basin([](const Point3f& p) { return p.x > 1.25F && p.y < 0.5F; }), 0.5F);

  const bf::WaterLattice free =
      bf::water_lattice({{0.5F, 1, 0.25F}, {0.8F, 1.2F, 0.5F}}, eighth, basin);
  CHECK(free.box == bf::Box3f{{0.5F, 1, 0.25F}, {0.75F, 1.25F, 0.5F}});
  CHECK_EQ(free.size(), 8);
}

TEST_CASE("water between two walls is spread evenly, and rounding takes none through a wall") {
  const bf::WaterLattice across = bf::water_lattice({{0, 0, 0}, {1.99F, 0.6F, 1}}, 0.3F, basin);
  CHECK(across.counts == std::array<std::size_t, 3>{6, 2, 3});
  CHECK_EQ(across.box.high.z, 1);
  CHECK_LT(across.box.high.x, 2);

  const bf::Box3f slot{{0, 0, 0}, {1, 1, 0.6F}};
  CHECK(bf::water_lattice({{0, 0, 0.05F}, slot.high}, 1, {.box = slot}).box == slot);
}

TEST_CASE("blocks that overlap fill each place once, under the whole column's weight") {
  bf::Queue queue{device()};
  const std::array blocks{bf::WaterBlock{{{0, 0, 0}, {1, 0.5F, 1}}},
                          bf::WaterBlock{{{0, 0.25F, 0}, {1, 1, 1}}}};
  Points places = places_in_basin([](const Point3f& p) { return p.x < 1 && p.y < 1; });
  std::ranges::stable_partition(places, [](const Point3f& p) { return p.y < 0.5F; });
  check_water(bf::fill_water(queue, blocks, eighth, basin), places, 1);
}

TEST_CASE("water leaves room for bodies however their faces are turned, and fills a vessel") {
  bf::Queue queue{device()};
  const bf::Box3f brick{{0.5F, 0.25F, 0.25F}, {1.25F, 1.5F, 0.75F}};
  Mesh mesh = cuboid(brick);
  std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  for (const u32 turned : {0U, 0xfffU, 0x03fU, 0x5a6U}) {
    INFO("turned faces: ", turned);
    for (u32 i = 0; i < 12; ++i) {
      if ((turned >> i) % 2 != 0) std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
    }
    const std::array bodies{bf::FluidBody{mesh.vertices, mesh.triangles}};
    for (const bool is_vessel : {false, true}) {
      blocks[0].inside = is_vessel ? std::optional<std::size_t>{0} : std::nullopt;
      check_water(bf::fill_water(queue, blocks, eighth, basin, {.bodies = bodies}),
                  places_in_basin([&](const Point3f& p) {
                    return p.y < 1 && is_within(brick, p) == is_vessel;
                  }),
                  1);
    }
  }
}

TEST_CASE("a hollow body starts dry, and as a vessel only its cavity is filled") {
  bf::Queue queue{device()};
  const bf::Box3f hull{{0.25F, 0.125F, 0.125F}, {1.75F, 1.5F, 0.875F}};
  const bf::Box3f cavity{{0.5F, 0.375F, 0.25F}, {1.5F, 1.25F, 0.75F}};
  Mesh mesh = cuboid(hull);
  const Mesh inner = cuboid(cavity);
  const auto first = static_cast<u32>(mesh.vertices.size());
  std::ranges::copy(inner.vertices, std::back_inserter(mesh.vertices));
  for (const auto& [a, b, c] : inner.triangles)
    mesh.triangles.push_back({first + b, first + a, first + c});
  const std::array bodies{bf::FluidBody{mesh.vertices, mesh.triangles}};
  std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  check_water(bf::fill_water(queue, blocks, eighth, basin, {bodies}),
              places_in_basin([&](const Point3f& p) { return p.y < 1 && !is_within(hull, p); }), 1);
  blocks[0].inside = 0;
  check_water(bf::fill_water(queue, blocks, eighth, basin, {bodies}),
              places_in_basin([&](const Point3f& p) { return p.y < 1 && is_within(cavity, p); }),
              1);
}

/// Less the faces for which `is_open` takes every corner.
Mesh opened(Mesh mesh, const std::function<bool(const Point3f&)>& is_open) {
  std::erase_if(mesh.triangles, [&](const std::array<u32, 3>& corners) {
    return std::ranges::all_of(corners, [&](u32 i) { return is_open(mesh.vertices[i]); });
  });
  return mesh;
}

TEST_CASE("water fills a culvert in every share, but not an open boat") {
  bf::Queue queue{device()};
  std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  const bf::Box3f hull{{0.25F, 0.25F, 0.25F}, {1.75F, 1.25F, 0.75F}};
  const Mesh boat = opened(cuboid(hull), [](const Point3f& p) { return p.y > 1; });
  std::array bodies{bf::FluidBody{boat.vertices, boat.triangles}};
  check_water(bf::fill_water(queue, blocks, eighth, basin, {bodies}),
              places_in_basin([&](const Point3f& p) { return p.y < 1 && !is_within(hull, p); }), 1);

  const Mesh culvert = opened(
      opened(cuboid({hull.low, {1.75F, 0.75F, 0.75F}}), [](const Point3f& p) { return p.x < 1; }),
      [](const Point3f& p) { return p.x > 1; });
  bodies[0] = {culvert.vertices, culvert.triangles};
  Points whole;
  for (std::size_t part = 0; part < 5; ++part) {
    std::ranges::copy(bf::fill_water(queue, blocks, eighth, basin, {bodies, part, 5}).positions,
                      std::back_inserter(whole));
  }
  CHECK(whole == places_in_basin([](const Point3f& p) { return p.y < 1; }));
  blocks[0].inside = 0;
  CHECK_REFUSED(bf::InvalidArgument, "an opening under the water",
                bf::fill_water(queue, blocks, eighth, basin, {bodies}));
}

TEST_CASE("water leaves room for a body's periodic image, and for where its motion starts") {
  bf::Queue queue{device()};
  bf::FluidOptions ring = basin;
  ring.periodic = {true, false, false};
  const Mesh mesh = cuboid({{0.75F, -1, -1}, {1.5F, 0.5F, 2}});
  const bf::FluidBody body{mesh.vertices, mesh.triangles, {}, {.table = {{0, {1, 0, 0}}}}};
  const std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  check_water(bf::fill_water(queue, blocks, eighth, ring, {.bodies = {&body, 1}}),
              places_in_basin([](const Point3f& p) {
                return p.y < 1 && (p.y > 0.5F || (p.x > 0.5F && p.x < 1.75F));
              }),
              1);
}

TEST_CASE("the shares of water round a ball are the whole, which keeps half a spacing from it") {
  bf::Queue queue{device()};
  const Point3f centre{1, 0.5F, 0.5F};
  const Mesh mesh = ball(centre, 0.4F, 3);
  const std::array bodies{bf::FluidBody{mesh.vertices, mesh.triangles}};
  const std::array blocks{bf::WaterBlock{{{0, 0, 0}, {1, 1, 1}}},
                          bf::WaterBlock{{{1, 0, 0}, {2, 1, 1}}}};
  const auto gap = [&](const Point3f& p) { return magnitude(Vector{p} - centre) - 0.4; };
  const auto is_wet = [&](const Point3f& p) { return p.y < 1 && gap(p) > 0.49 * eighth; };
  // The ball's facets lie up to 6 mm inside its sphere.
  REQUIRE(places_in_basin([&](const Point3f& p) {
            return !is_wet(p) && p.y < 1 && gap(p) > (0.49 * eighth) - 0.006;
          }).empty());
  for (const std::size_t parts : {1U, 3U, 5U}) {
    bf::WaterParticles whole;
    for (std::size_t part = 0; part < parts; ++part) {
      const bf::WaterParticles share =
          bf::fill_water(queue, blocks, eighth, basin, {bodies, part, parts});
      CHECK_LE(share.positions.size(), (1024 / parts) + 1);
      std::ranges::copy(share.positions, std::back_inserter(whole.positions));
      std::ranges::copy(share.pressures, std::back_inserter(whole.pressures));
    }
    check_water(whole, places_in_basin(is_wet), 1);
  }
}

TEST_CASE("water that cannot be filled is refused with the cause") {
  bf::Queue queue{device()};
  const bf::Box3f good{{0, 0, 0}, {1, 1, 1}};
  const auto refused = [&](const char* cause, const bf::WaterBlock& block, f32 spacing,
                           const bf::WaterOptions& options) {
    CHECK_THROWS_WITH_AS(
        static_cast<void>(bf::fill_water(queue, {&block, 1}, spacing, basin, options)),
        doctest::Contains{cause}, bf::InvalidArgument);
  };
  refused("out of the box along z", {{{0, 0, 0}, {1, 1, 1.1F}}}, eighth, {});
  refused("thick along y", {{{0, 0, 0}, {1, 0.06F, 1}}}, eighth, {});
  refused("not finite", {{{0, 0, 0}, {1, not_a_number, 1}}}, eighth, {});
  refused("fewer than 2^30", {good}, 1e-5F, {});
  refused("the spacing is 0", {good}, 0, {});
  refused("inside body 0", {good, 0}, eighth, {});
  refused("no part 2 of 2", {good}, eighth, {.part = 2, .parts = 2});
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
