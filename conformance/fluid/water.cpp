// fill_water, against lattices that are counted out here. The spacing is a power of two, so that
// places and depths are exact.

#include "harness/generator.hpp"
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

/// A closed mesh. The hollow's top is level with the hull's.
Mesh undecked_boat(const bf::Box3f& hull, const bf::Box3f& hollow) {
  const auto is_top = [&](const Point3f& p) { return p.y == hull.high.y; };
  Mesh mesh = opened(cuboid(hull), is_top);
  const Mesh inner = opened(cuboid(hollow), is_top);
  std::ranges::copy(inner.vertices, std::back_inserter(mesh.vertices));
  for (const auto& [a, b, c] : inner.triangles) mesh.triangles.push_back({b + 8, a + 8, c + 8});
  for (const auto& [a, b] : {std::pair{2U, 3U}, {3U, 7U}, {7U, 6U}, {6U, 2U}})
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, b + 8}, {a, b + 8, a + 8}});
  return mesh;
}

TEST_CASE("a boat with thick walls and no deck starts dry, unless it is sunk or a landscape") {
  bf::Queue queue{device()};
  bf::Box3f hull{{0.25F, 0.25F, 0.125F}, {1.75F, 1.25F, 0.875F}};
  bf::Box3f hollow{{0.375F, 0.5F, 0.25F}, {1.625F, 1.25F, 0.75F}};
  std::vector blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  bf::FluidOptions options = basin;
  bf::FluidBody body;
  f32 level = 1, load = 0, shift = 0;  // the load is the level of the water in the hollow
  SUBCASE("afloat") {}
  SUBCASE("with walls a hundredth of a spacing thick, just between two places") {
    hollow = {{0.251F, 0.251F, 0.126F}, {1.749F, 1.25F, 0.874F}};
  }
  SUBCASE("across a flume") {
    hull.low.z = -0.5F, hull.high.z = 1.5F, hollow.low.z = -0.25F, hollow.high.z = 1.25F;
  }
  SUBCASE("in two blocks that lie on one another") {
    blocks = {{{{0, 0, 0}, {2, 0.75F, 1}}}, {{{0, 0.75F, 0}, {2, 1, 1}}}};
  }
  SUBCASE("across the ends of a periodic axis") {
    options.periodic = {true, false, false};
    body.motion.table = {{0, {shift = 1, 0, 0}}};
  }
  SUBCASE("aground") {
    hull.low.y = 0;
    body.floating = bf::FluidFloatingOptions{.density = 500};
  }
  SUBCASE("with water of its own") { blocks.push_back({{{0, 0, 0}, {2, load = 0.75F, 1}}, 0}); }
  SUBCASE("sunk") { blocks[0].box.high.y = load = level = 1.5F; }
  SUBCASE("as a lake in an island") { hull.low.y = -1, load = 1; }

  const Mesh mesh = undecked_boat(hull, hollow);
  body.vertices = mesh.vertices;
  body.triangles = mesh.triangles;
  Points whole;
  for (std::size_t part = 0; part < 3; ++part) {
    std::ranges::copy(
        bf::fill_water(queue, blocks, eighth, options, {{&body, 1}, part, 3}).positions,
        std::back_inserter(whole));
  }
  std::ranges::sort(whole, {}, [](const Point3f& p) { return std::array{p.x, p.y, p.z}; });
  CHECK(whole == places_in_basin([&](Point3f p) {
          p.x = std::fmod(p.x + shift, 2.0F);
          return is_within(hollow, p) ? p.y < load : p.y < level && !is_within(hull, p);
        }));
}

TEST_CASE("water stays on both sides of a slab that spans the basin") {
  bf::Queue queue{device()};
  const std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, 1, 1}}}};
  // It slopes from under the water at one wall to above it at the other.
  Mesh slab = cuboid({{-0.125F, 0.25F, -1}, {2.125F, 0.375F, 2}});
  for (Point3f& vertex : slab.vertices) vertex.y += 0.5F * vertex.x;
  const std::array bodies{bf::FluidBody{slab.vertices, slab.triangles}};
  const Points water = bf::fill_water(queue, blocks, eighth, basin, {bodies}).positions;
  CHECK_EQ(std::ranges::count(water, Point3f{0.0625F, 0.9375F, 0.5625F}), 1);
  CHECK_EQ(std::ranges::count(water, Point3f{1.9375F, 0.0625F, 0.5625F}), 1);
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

/// The shares, joined in order. Checks that none has more than its part of the blocks' places.
bf::WaterParticles water_in_shares(bf::Queue& queue, std::span<const bf::WaterBlock> blocks,
                                   std::span<const bf::FluidBody> bodies, std::size_t parts) {
  std::size_t places = 0;
  for (const bf::WaterBlock& block : blocks)
    places += bf::water_lattice(block.box, eighth, basin).size();
  bf::WaterParticles whole;
  for (std::size_t part = 0; part < parts; ++part) {
    const bf::WaterParticles share =
        bf::fill_water(queue, blocks, eighth, basin, {bodies, part, parts});
    CHECK_LE(share.positions.size(), (places / parts) + 1);
    std::ranges::copy(share.positions, std::back_inserter(whole.positions));
    std::ranges::copy(share.pressures, std::back_inserter(whole.pressures));
  }
  return whole;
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
  for (const std::size_t parts : {1U, 3U, 5U})
    check_water(water_in_shares(queue, blocks, bodies, parts), places_in_basin(is_wet), 1);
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

TEST_CASE("[random] water in any shares keeps half a spacing from any block") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    // On odd 64ths, so that no place is at just half a spacing from the block.
    const auto side = [&](u32 from, u32 choices) {
      return static_cast<f32>((2 * (from + generator.below(choices))) + 1) / 64;
    };
    const bf::Box3f block{{side(2, 24), side(2, 16), side(2, 10)},
                          {side(30, 24), side(20, 24), side(16, 12)}};
    Mesh mesh = cuboid(block);
    for (auto& triangle : mesh.triangles)
      if (generator.toss()) std::swap(triangle[0], triangle[1]);
    const std::array bodies{bf::FluidBody{mesh.vertices, mesh.triangles}};
    const f32 level = eighth * static_cast<f32>(1 + generator.below(16));
    const std::array blocks{bf::WaterBlock{{{0, 0, 0}, {2, level, 1}}}};
    const Points places = places_in_basin([&](const Point3f& p) {
      const Vector gap{p.x - std::clamp(p.x, block.low.x, block.high.x),
                       p.y - std::clamp(p.y, block.low.y, block.high.y),
                       p.z - std::clamp(p.z, block.low.z, block.high.z)};
      return p.y < level && magnitude(gap) > eighth / 2;
    });
    check_water(water_in_shares(queue, blocks, bodies, 1 + generator.below(4)), places, level);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
