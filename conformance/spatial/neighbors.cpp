#include <numeric>

#include "harness/generator.hpp"
#include "harness/harness.hpp"

namespace conformance::grids {
namespace {

TEST_SUITE_BEGIN("spatial/neighbors");

using bf::Point3f;
using Cloud = std::vector<Point3f>;
using Lists = std::vector<std::vector<u32>>;

std::size_t at_most(std::size_t wanted) { return std::min(wanted, max_size()); }

/// On multiples of `side` / 1024, so that distances are exact and many equal the radius.
Cloud cloud(std::size_t count, f32 low, f32 side, u64 seed = 1) {
  Cloud points;
  for (const u32 bits : random_values<u32>(count, seed)) {
    const auto along = [&](u32 shift) {
      return low + (side / 1024 * static_cast<f32>((bits >> shift) & 1023U));
    };
    points.push_back({along(0), along(10), along(20)});
  }
  return points;
}

Cloud lattice(int side, f32 spacing) {
  Cloud points;
  const auto along = [&](int step) { return spacing * static_cast<f32>(step % side); };
  for (int i = 0; i < side * side * side; ++i)
    points.push_back({along(i), along(i / side), along(i / side / side)});
  return points;
}

double squared_distance(const Point3f& a, const Point3f& b,
                        const bf::NeighborGridOptions& options) {
  const std::array members{&Point3f::x, &Point3f::y, &Point3f::z};
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto member = members.at(axis);
    double offset = double{b.*member} - a.*member;
    if (options.domain && options.periodic.at(axis))
      offset = std::remainder(offset, options.domain->high.*member - options.domain->low.*member);
    sum += offset * offset;
  }
  return sum;
}

Lists by_brute_force(const Cloud& points, const Cloud* queries, f32 radius,
                     const bf::NeighborGridOptions& options) {
  Lists lists;
  for (const Point3f& query : queries != nullptr ? *queries : points) {
    std::vector<u32>& list = lists.emplace_back();
    for (u32 j = 0; j < points.size(); ++j) {
      const bool itself = queries == nullptr && j + 1 == lists.size();
      if (!itself && squared_distance(query, points[j], options) <= double{radius} * radius)
        list.push_back(j);
    }
  }
  return lists;
}

Lists lists_in(const std::vector<u64>& offsets, const std::vector<u32>& indices) {
  digest(offsets);
  digest(indices);
  Lists lists;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    const std::span row = std::span{indices}.subspan(offsets[i], offsets[i + 1] - offsets[i]);
    lists.emplace_back(row.begin(), row.end());
  }
  return lists;
}

Lists lists_in(bf::Queue& queue, const bf::CompressedRows& rows) {
  return lists_in(bf::to_host(queue, rows.offsets), bf::to_host(queue, rows.indices));
}

void check_lists(const Lists& got, const Lists& wanted) {
  REQUIRE_EQ(got.size(), wanted.size());
  const auto first_wrong_row = std::ranges::mismatch(got, wanted).in1 - got.begin();
  CHECK_EQ(first_wrong_row, std::ssize(got));
}

void check_grid(bf::Queue& queue, const Cloud& points, const Cloud& queries, f32 radius,
                const bf::NeighborGridOptions& options = {}) {
  INFO(points.size(), " points, radius ", radius, ", ", options.cells_per_radius, " cells to it");
  Fenced<Point3f> input{queue, points, 1};
  const bf::NeighborGrid grid{queue, input, radius, options};
  CHECK_LE(grid.memory_bytes(), (36 * points.size()) + (17U << 10U));
  check_lists(lists_in(queue, bf::neighbors(queue, grid)),
              by_brute_force(points, nullptr, radius, options));
  check_lists(lists_in(queue, bf::neighbors(queue, grid, Fenced<Point3f>{queue, queries, 31})),
              by_brute_force(points, &queries, radius, options));
}

TEST_CASE("a cloud across the origin has the neighbours of brute force in any domain or none") {
  bf::Queue queue{device()};
  const Cloud queries = cloud(at_most(200), -10, 16, 2);
  for (const std::size_t size : sizes({0, 1, 257, 1500})) {
    const Cloud points = cloud(size, -4, 8);
    for (const unsigned cells : {1U, 2U, 3U, 4U}) {
      check_grid(queue, points, queries, 1.25F, {.cells_per_radius = cells});
      for (const f32 half : {0.0F, 1.7F, 4.0F, 1e7F})
        check_grid(queue, points, queries, 1.25F,
                   {bf::Box3f{{-half, -half, -half}, {half, half, half}}, {}, cells});
    }
  }
}

TEST_CASE("points at just the radius are neighbours however far from the origin") {
  bf::Queue queue{device()};
  for (const f32 shift : {0.0F, -1000.0F, 3e6F}) {
    Cloud points = lattice(max_size() < 1000 ? 3 : 10, 1);
    for (Point3f& point : points) point = {point.x + shift, point.y - shift, point.z + shift};
    for (const unsigned cells : {1U, 2U, 3U}) {
      for (const f32 radius : {1.0F, 3.0F, 5.0F})
        check_grid(queue, points, {}, radius, {.cells_per_radius = cells});
    }
  }
}

TEST_CASE("each point of a periodic lattice has six neighbours within 1.1") {
  bf::Queue queue{device()};
  const bf::NeighborGrid grid{queue,
                              bf::to_device(queue, lattice(8, 1)),
                              1.1F,
                              {bf::Box3f{{0, 0, 0}, {8, 8, 8}}, {true, true, true}}};
  const Lists lists = lists_in(queue, bf::neighbors(queue, grid));
  CHECK_EQ(std::ranges::count(lists, 6, &std::vector<u32>::size), 512);
  check_bits(lists.front(), {1, 7, 8, 56, 64, 448});
}

TEST_CASE("periodic axes give each neighbour once however short or long the period") {
  bf::Queue queue{device()};
  const Cloud points = cloud(at_most(500), -8, 16);
  const Cloud queries = cloud(at_most(100), -32, 64, 2);
  for (const f32 period : {3.25F, 4.0F, 7.0F, 4096.0F}) {
    for (const std::array<bool, 3> periodic :
         {std::array{true, true, true}, {true, false, false}, {false, true, true}}) {
      INFO("a period of ", period);
      const bf::Box3f domain{{-1, -1, -1}, {period - 1, period - 1, period - 1}};
      for (const unsigned cells : {1U, 2U, 3U})
        check_grid(queue, points, queries, 1.5F, {domain, periodic, cells});
    }
  }
}

// Each period puts other rows of cells side by side, and so sooner or later two that are stored as
// one.
TEST_CASE("a cloud on the seams of a long periodic channel has no neighbour twice") {
  bf::Queue queue{device()};
  const Cloud points = cloud(at_most(60), -1, 2);
  for (std::size_t width = 4; width < at_most(64); ++width) {
    INFO("a width of ", width);
    const auto side = static_cast<f32>(width);
    check_grid(queue, points, {}, 1,
               {bf::Box3f{{0, 0, 0}, {1e7F, side, side}}, {false, true, true}, 4});
  }
}

TEST_CASE("points that are remote or not finite or coincident leave the others right") {
  bf::Queue queue{device()};
  constexpr f32 endless = std::numeric_limits<f32>::infinity();
  Cloud points = cloud(at_most(300), -2, 4);
  for (const f32 odd :
       {1e9F, -3e38F, endless, -endless, std::numeric_limits<f32>::quiet_NaN(), 0.5F})
    points.insert(points.begin(), {{odd, 0, 0}, {odd, 0, 0}, {0, odd, 0.5F}, {odd, odd, odd}});
  check_grid(queue, points, points, 0.75F);
  check_grid(queue, points, points, 0.75F, {bf::Box3f{{-2, -2, -2}, {2, 2, 2}}});
  const bf::NeighborGrid grid{queue, bf::to_device(queue, points), 0.75F};
  CHECK_LE(grid.memory_bytes(), (36 * points.size()) + (std::size_t{17} << 10U));
}

TEST_CASE("a grid's order goes by cells and then by index") {
  bf::Queue queue{device()};
  const Cloud points = cloud(at_most(2000), 0, 4);
  const bf::NeighborGrid grid{
      queue, bf::to_device(queue, points), 2, {bf::Box3f{{0, 0, 0}, {4, 4, 4}}}};
  std::vector<u32> wanted(points.size());
  std::iota(wanted.begin(), wanted.end(), 0U);
  std::ranges::stable_sort(wanted, {}, [&](u32 i) {
    return std::array{std::floor(points[i].z), std::floor(points[i].y), std::floor(points[i].x)};
  });
  check_result(bf::to_host(queue, grid.order()), wanted);
}

TEST_CASE("a kernel's loop meets the neighbours of the unsorted lists with their offsets") {
  bf::Queue queue{device()};
  const auto visit = bf::Program{device(), R"(
    #include <bifold/neighbors.kernel>
    KERNEL void visit(NeighborGrid grid, GLOBAL u32* hashes, GLOBAL f32* sums) {
      if (global_id(0) >= grid_size(grid)) return;
      const u32 place = (u32)global_id(0);
      u32 hash = 0;
      f32 sum = 0;
      GRID_FOR_NEIGHBORS(near, grid, grid_point(grid, place)) {
        if (near.place == place) continue;
        GRID_FOR_NEIGHBORS(further, grid, grid_point(grid, near.place)) {
          hash = 31 * hash + near.index;
          break;
        }
        sum += near.offset.x + 2 * near.offset.y + 4 * near.offset.z + near.squared_distance;
      }
      hashes[grid_index(grid, place)] = hash;
      sums[grid_index(grid, place)] = sum;
    })"}
                         .kernel<bf::NeighborGrid, bf::Span<u32>, bf::Span<f32>>("visit");
  const Cloud points = cloud(at_most(600), 0, 8);
  const bf::NeighborGridOptions options{bf::Box3f{{0, 0, 0}, {8, 8, 8}}, {true, false, false}};
  const bf::NeighborGrid grid{queue, bf::to_device(queue, points), 1.5F, options};
  bf::Buffer<u32> hashes{queue, points.size()};
  bf::Buffer<f32> sums{queue, points.size()};
  visit(queue, points.size(), grid, hashes, sums);

  Lists lists = lists_in(queue, bf::neighbors(queue, grid, {.ascending = false}));
  std::vector<u32> wanted_hashes(points.size());
  std::vector<f32> wanted_sums(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const u32 j : lists[i]) {
      const Point3f& a = points[i];
      const Point3f& b = points[j];
      wanted_hashes[i] = (31 * wanted_hashes[i]) + j;
      wanted_sums[i] += std::remainder(b.x - a.x, 8.0F) + (2 * (b.y - a.y)) + (4 * (b.z - a.z)) +
                        static_cast<f32>(squared_distance(a, b, options));
    }
    std::ranges::sort(lists[i]);
  }
  check_lists(lists, by_brute_force(points, nullptr, 1.5F, options));
  check_result(bf::to_host(queue, hashes), wanted_hashes);
  check_result(bf::to_host(queue, sums), wanted_sums);
}

TEST_CASE("with ids a grid's order does not depend on that of the input") {
  bf::Queue queue{device()};
  Cloud points = cloud(at_most(600), 0, 4);
  std::vector<u32> ids(points.size());
  std::iota(ids.begin(), ids.end(), 0U);
  const std::vector<u32> wanted =
      bf::to_host(queue, bf::NeighborGrid{queue, bf::to_device(queue, points), 2}.order());
  std::ranges::reverse(points);
  std::ranges::reverse(ids);
  const bf::Buffer<u32> given = bf::to_device(queue, ids);
  const bf::NeighborGrid grid{queue, bf::to_device(queue, points), 2, {.ids = given}};
  std::vector<u32> found = bf::to_host(queue, grid.order());
  for (u32& index : found) index = ids.at(index);
  check_bits(found, wanted);
  CHECK_REFUSED(
      bf::InvalidArgument, "the id span",
      bf::NeighborGrid(queue, bf::to_device(queue, Cloud(ids.size() + 1)), 2, {.ids = given}));
}

TEST_CASE("a team and the candidates within the radius meet each neighbour once") {
  bf::Queue queue{device()};
  const auto visit = bf::Program{queue.device(), R"(
    #include <bifold/neighbor_loops.kernel>
    KERNEL void visit(NeighborGrid grid, f32 radius, GLOBAL u32* by_team, GLOBAL u32* by_candidates) {
      if (global_id(0) >= grid_size(grid)) return;
      const u32 place = (u32)global_id(0), index = grid_index(grid, place);
      by_team[index] = by_candidates[index] = 0;
      for (u32 member = 0; member < 3; ++member) {
        GRID_FOR_TEAM_NEIGHBORS(near, grid, grid_point(grid, place), member, 3) by_team[index] += near.index + 1;
      }
      GRID_FOR_CANDIDATES(near, grid, grid_point(grid, place)) {
        if (near.squared_distance <= radius * radius) by_candidates[index] += near.index + 1;
      }
    })"}
                         .kernel<bf::NeighborGrid, f32, bf::Span<u32>, bf::Span<u32>>("visit");
  const Cloud points = cloud(at_most(600), 0, 8);
  bf::Buffer<u32> by_team{queue, points.size()}, by_candidates{queue, points.size()};
  const bf::Box3f domain{{0, 0, 0}, {8, 8, 8}};
  for (const bf::NeighborGridOptions& options : {bf::NeighborGridOptions{},
                                                 {domain},
                                                 {domain, {true, false, true}},
                                                 {.cells_per_radius = 4}}) {
    visit(queue, points.size(),
          bf::NeighborGrid{queue, bf::to_device(queue, points), 1.5F, options}, 1.5F, by_team,
          by_candidates);
    std::vector<u32> wanted;
    for (const std::vector<u32>& list : by_brute_force(points, &points, 1.5F, options))
      wanted.push_back(std::reduce(list.begin(), list.end(), static_cast<u32>(list.size())));
    check_result(bf::to_host(queue, by_team), wanted);
    check_result(bf::to_host(queue, by_candidates), wanted);
  }
}

/// For each query, a hash of all that the loops tell of its neighbours, in their order. The points
/// are those of `all` that `ids` names.
std::vector<u32> visit_hashes(bf::Queue& queue, const Cloud& all, const std::vector<u32>& ids,
                              const Cloud& queries, f32 radius, bf::NeighborGridOptions options) {
  static const bf::Program program{device(), R"(
    #include <bifold/neighbor_loops.kernel>
    DEVICE u32 with(u32 hash, Neighbor near, GLOBAL const u32* ids) {
      hash = 31 * (31 * hash + ids[near.index]) + bits_of(near.squared_distance);
      hash = 31 * (31 * hash + bits_of(near.offset.x)) + bits_of(near.offset.y);
      return 31 * hash + bits_of(near.offset.z);
    }
    KERNEL void visit(NeighborGrid grid, GLOBAL const u32* ids, GLOBAL const Point3f* queries,
                      f32 radius, GLOBAL u32* hashes, u32 n) {
      if (global_id(0) >= n) return;
      const Point3f query = queries[global_id(0)];
      u32 hash = 0;
      GRID_FOR_NEIGHBORS(near, grid, query) hash = with(hash, near, ids);
      GRID_FOR_CANDIDATES(near, grid, query) {
        if (near.squared_distance <= radius * radius) hash = with(hash, near, ids);
      }
      for (u32 member = 0; member < 7; ++member, ++hash) {
        GRID_FOR_TEAM_NEIGHBORS(near, grid, query, member, 7) hash = with(hash, near, ids);
      }
      hashes[global_id(0)] = hash;
    })"};
  Cloud points;
  for (const u32 id : ids) points.push_back(all[id]);
  const bf::Buffer<u32> given = bf::to_device(queue, ids);
  options.ids = given;
  const bf::NeighborGrid grid{queue, bf::to_device(queue, points), radius, options};
  bf::Buffer<u32> hashes{queue, queries.size()};
  program.kernel<bf::NeighborGrid, bf::Span<const u32>, bf::Span<const Point3f>, f32, bf::Span<u32>,
                 u32>("visit")(queue, queries.size(), grid, given, bf::to_device(queue, queries),
                               radius, hashes, queries.size());
  return bf::to_host(queue, hashes);
}

TEST_CASE("the loops meet a point's neighbours alike whatever else the grid holds") {
  bf::Queue queue{device()};
  constexpr f32 radius = 0.9F;
  const Cloud points = cloud(at_most(12000), -1.3F, 14.1F);
  const Cloud queries = cloud(at_most(24), -1.3F, 14.1F, 2);
  std::vector<u32> all(points.size());
  std::iota(all.begin(), all.end(), 0U);

  // The large domain has a slot for each cell only with all the points, and the small one always.
  const bf::Box3f large{{0.1F, 0.2F, 2.3F}, {12.5F, 12.4F, 12.3F}};
  const bf::Box3f small{{3.1F, 3.2F, 3.3F}, {8, 8, 8}};
  for (const bf::NeighborGridOptions& options : {bf::NeighborGridOptions{},
                                                 {large},
                                                 {small},
                                                 {large, {}, 4},
                                                 {large, {true, false, false}},
                                                 {large, {true, true, true}},
                                                 {small, {false, true, false}, 1}}) {
    // Distances in double may fall on the other side of the radius.
    std::vector<u32> near;
    for (const std::vector<u32>& list : by_brute_force(points, &queries, 1.001F * radius, options))
      near.insert(near.end(), list.begin(), list.end());
    std::ranges::sort(near, std::greater{});
    near.erase(std::ranges::unique(near).begin(), near.end());
    check_result(visit_hashes(queue, points, near, queries, radius, options),
                 visit_hashes(queue, points, all, queries, radius, options));
  }
}

TEST_CASE("neighbours that do not fit are a fault that leaves the number needed") {
  bf::Queue queue{device()};
  const Cloud points(10, {1, 2, 3});
  const bf::NeighborGrid grid{queue, bf::to_device(queue, points), 1};
  Fenced<u64> offsets{queue, std::vector<u64>(11), 1};
  Fenced<u32> indices{queue, std::vector<u32>(90), 3};
  CHECK_FAULT(
      queue, "the last offset is their number", 90,
      bf::neighbors(queue, grid, bf::to_device(queue, points), offsets.span(), indices.span()));
  CHECK_EQ(offsets.read().back(), 100);
  bf::neighbors(queue, grid, offsets.span(), indices.span());
  check_lists(lists_in(offsets.read(), indices.read()), by_brute_force(points, nullptr, 1, {}));
}

TEST_CASE("a grid refuses what makes no grid and is left as it was") {
  bf::Queue queue{device()};
  const Cloud points = cloud(at_most(100), 0, 4);
  const bf::Buffer<Point3f> input = bf::to_device(queue, points);
  bf::NeighborGrid grid{queue, input, 1};
  const bf::Box3f cube{{0, 0, 0}, {4, 2, 4}};
  for (const f32 radius : {0.0F, -1.0F, 1e30F, std::numeric_limits<f32>::quiet_NaN()})
    CHECK_REFUSED(bf::InvalidArgument, "NeighborGrid::rebuild: the radius is",
                  grid.rebuild(queue, input, radius));
  CHECK_REFUSED(bf::InvalidArgument, "y is periodic, but there is no domain",
                grid.rebuild(queue, input, 1, {.periodic = {false, true, false}}));
  CHECK_REFUSED(bf::InvalidArgument,
                "the period along y is 2, but must be more than twice the radius of 1",
                grid.rebuild(queue, input, 1, {cube, {true, true, true}}));
  CHECK_REFUSED(bf::InvalidArgument, "the domain's x goes from 4 to 0",
                grid.rebuild(queue, input, 1, {bf::Box3f{cube.high, cube.low}}));
  CHECK_REFUSED(bf::InvalidArgument, "cells_per_radius is 0",
                grid.rebuild(queue, input, 1, {.cells_per_radius = 0}));
  CHECK_REFUSED(bf::InvalidArgument, "in threes",
                grid.rebuild(queue, bf::Buffer<f32>{queue, 4}, 1));
  check_lists(lists_in(queue, bf::neighbors(queue, grid)), by_brute_force(points, nullptr, 1, {}));

  const std::size_t bytes = grid.memory_bytes();
  grid.rebuild(queue, input.subspan(points.size() - 1), 3);
  CHECK_EQ(grid.memory_bytes(), bytes);
  check_lists(lists_in(queue, bf::neighbors(queue, grid)), Lists(1));
}

TEST_CASE("[random] a grid has the neighbours of brute force") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::array counts{generator.size(1500), generator.size(200)};
    const Cloud points = cloud(counts[0], -4, 8, generator.bits());
    const Cloud queries = cloud(counts[1], -8, 16, generator.bits());
    const f32 radius = static_cast<f32>(1 + generator.below(30)) / 16;
    const f32 half = generator.one_of({2.0F, 4.0F, 16.0F});
    bf::NeighborGridOptions options{
        generator.maybe(bf::Box3f{{-half, -half, -half}, {half, half, half}})};
    if (options.domain) options.periodic = {generator.toss(), generator.toss(), generator.toss()};
    options.cells_per_radius = 1 + generator.below(4);
    check_grid(queue, points, queries, radius, options);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::grids
