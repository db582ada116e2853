// Grids of every kind of point, counted spans, and points that lie where no cells were planned.
#include <bifold/shapes.hpp>

#include <numeric>

#include "harness/generator.hpp"

TYPE_TO_STRING_AS("f32 in 2D", bifold::Point2f);
TYPE_TO_STRING_AS("f32 in 3D", bifold::Point3f);
TYPE_TO_STRING_AS("f64 in 2D", bifold::Point2d);
TYPE_TO_STRING_AS("f64 in 3D", bifold::Point3d);

namespace conformance::grid_spaces {
namespace {

TEST_SUITE_BEGIN("spatial/neighbors");

#define ALL_POINTS bf::Point2f, bf::Point3f, bf::Point2d, bf::Point3d

using Lists = std::vector<std::vector<u32>>;

template <class Point>
struct Grids {
  using Real = bf::RealOf<Point>;
  static constexpr std::size_t axes = sizeof(Point) / sizeof(Real);
  using Coordinates = std::array<Real, axes>;
  using Cloud = std::vector<Coordinates>;
  using Grid = bf::BasicNeighborGrid<Point>;
  using Options = Grid::Options;

  static bf::BoxOf<Point> cube(Real low, Real high) {
    std::array<Coordinates, 2> corners{};
    corners[0].fill(low);
    corners[1].fill(high);
    return std::bit_cast<bf::BoxOf<Point>>(corners);
  }

  /// On multiples of `side` / 1024, so that many distances are exact, and equal the radius.
  static Cloud cloud(std::size_t count, Real low, Real side, u64 seed = 1) {
    Cloud points;
    for (const u32 bits : random_values<u32>(std::min(count, max_size()), seed)) {
      Coordinates& point = points.emplace_back();
      for (std::size_t axis = 0; axis < axes; ++axis)
        point[axis] = low + (side / 1024 * static_cast<Real>((bits >> (10 * axis)) & 1023U));
    }
    return points;
  }

  static Coordinates offset(const Coordinates& from, Coordinates to, const Options& options) {
    const auto domain =
        std::bit_cast<std::array<Coordinates, 2>>(options.domain.value_or(cube(0, 0)));
    for (std::size_t axis = 0; axis < axes; ++axis) {
      to[axis] -= from[axis];
      if (options.periodic[axis])
        to[axis] = std::remainder(to[axis], domain[1][axis] - domain[0][axis]);
    }
    return to;
  }

  static Lists by_brute_force(const Cloud& points, const Cloud* queries, Real radius,
                              const Options& options) {
    Lists lists;
    for (const Coordinates& query : queries != nullptr ? *queries : points) {
      std::vector<u32>& list = lists.emplace_back();
      for (u32 j = 0; j < points.size(); ++j) {
        Real squared = 0;
        for (const Real part : offset(query, points[j], options))
          squared = std::fma(part, part, squared);
        if (squared <= radius * radius && (queries != nullptr || j + 1 != lists.size()))
          list.push_back(j);
      }
    }
    return lists;
  }

  static void check(bf::Queue& queue, const Cloud& points, const Cloud& queries, Real radius,
                    const Options& options = {}) {
    INFO(points.size(), " points, radius ", radius, ", ", options.cells_per_radius, " cells to it");
    const Grid grid{queue, Fenced<Coordinates>{queue, points, 1}, radius, options};
    CHECK_LE(grid.memory_bytes(), ((sizeof(Point) == 24 ? 44 : 36) * points.size()) + (17U << 10U));
    check_rows(queue, bf::neighbors(queue, grid), by_brute_force(points, nullptr, radius, options));
    check_rows(queue, bf::neighbors(queue, grid, Fenced<Coordinates>{queue, queries, 3}),
               by_brute_force(points, &queries, radius, options));
  }

  static void check_rows(bf::Queue& queue, const bf::CompressedRows& rows, const Lists& wanted) {
    std::vector<u64> offsets{0};
    std::vector<u32> indices;
    for (const std::vector<u32>& list : wanted) {
      indices.insert(indices.end(), list.begin(), list.end());
      offsets.push_back(indices.size());
    }
    check_result(bf::to_host(queue, rows.offsets), offsets);
    check_result(bf::to_host(queue, rows.indices), indices);
  }

  /// For each point, what three loops meet. `first` is found by a loop that breaks.
  struct Visits {
    Real offsets;
    u32 by_team, by_candidates, candidates, first;
  };

  static std::vector<Visits> visits(bf::Queue& queue, const Grid& grid, Real radius) {
    const std::string suffix = std::to_string(axes) + (sizeof(Real) == 4 ? "f" : "d");
    static const bf::Program program{device(),
                                     {"visit", R"(
      #include <bifold/neighbor_grids.kernel>
      #include <bifold/neighbor_loops.kernel>
      typedef )" + name_of<Real>() + R"( Real;
      typedef struct { Real offsets; u32 by_team, by_candidates, candidates, first; } Visits;
      KERNEL void visit(NeighborGrid)" + (suffix == "3f" ? "" : suffix) +
                                                   R"( grid, Real radius,
                        GLOBAL Visits* all) {
        if (global_id(0) >= grid_size(grid)) return;
        u32 place = (u32)global_id(0);
        Visits met = {0, 0, 0, 0, 0};
        for (u32 member = 0; member < 3; ++member) {
          GRID_FOR_TEAM_NEIGHBORS(near, grid, grid_point(grid, place), member, 3) {
            met.by_team += near.index + 1;
            met.offsets += abs(near.offset.x) + 2 * abs(near.offset.y);
          }
        }
        GRID_FOR_CANDIDATES(near, grid, grid_point(grid, place)) {
          ++met.candidates;
          if (near.squared_distance <= radius * radius) met.by_candidates += near.index + 1;
        }
        GRID_FOR_NEIGHBORS(near, grid, grid_point(grid, place++)) {
          ++met.first;
          break;
        }
        all[grid_index(grid, place - 1)] = met;
      })"}};
    bf::Buffer<Visits> all = bf::to_device(queue, std::vector<Visits>(grid.size()));
    program.kernel<Grid, Real, bf::Span<Visits>>("visit")(queue, grid.size(), grid, radius, all);
    return bf::to_host(queue, all);
  }

  static void check_loops(bf::Queue& queue, const Cloud& points, Real radius,
                          const Options& options) {
    const Lists lists = by_brute_force(points, &points, radius, options);
    const std::vector<Visits> got =
        visits(queue, Grid{queue, bf::to_device(queue, points), radius, options}, radius);
    std::vector<Visits> wanted;
    for (std::size_t i = 0; i < points.size(); ++i) {
      Visits& met = wanted.emplace_back(Visits{0, 0, 0, got[i].candidates, 1});
      for (const u32 j : lists[i]) {
        const Coordinates apart = offset(points[i], points[j], options);
        met.offsets += std::abs(apart[0]) + (2 * std::abs(apart[1]));
        met.by_candidates = met.by_team += j + 1;
      }
    }
    check_bits(got, wanted);
  }

  /// For each point, the distance tests that its search makes.
  static double mean_candidates(bf::Queue& queue, const Cloud& points, Real radius,
                                const Options& options = {}) {
    double sum = 0;
    for (const Visits& met :
         visits(queue, Grid{queue, bf::to_device(queue, points), radius, options}, radius))
      sum += met.candidates;
    return sum / static_cast<double>(points.size());
  }
};

TEST_CASE_TEMPLATE("a grid of any kind of point has the neighbours of brute force", Point,
                   ALL_POINTS) {
  using G = Grids<Point>;
  bf::Queue queue{device()};
  auto points = G::cloud(500, -4, 8);
  const auto queries = G::cloud(100, -8, 16, 2);
  G::check(queue, {}, queries, 1);
  for (const unsigned cells : {1U, 3U}) {
    G::check(queue, points, queries, 0.75, {.cells_per_radius = cells});
    for (const auto& domain : {G::cube(0, 0), G::cube(-1, 1), G::cube(-4, 4), G::cube(-1, 4095)}) {
      G::check(queue, points, queries, 0.75, {domain, {}, cells});
      if (domain == G::cube(0, 0)) continue;
      G::check(queue, points, queries, 0.75, {domain, {true, false}, cells});
      G::check(queue, points, queries, 0.75, {domain, {true, true}, cells});
    }
  }
  using Limits = std::numeric_limits<typename G::Real>;
  for (const auto odd : {Limits::max(), Limits::lowest(), Limits::infinity(), Limits::quiet_NaN()})
    points.insert(points.begin(), {{odd}, {odd}, {0, odd}});
  G::check(queue, points, points, 0.75);
  G::check(queue, points, points, 0.75, {G::cube(-2, 2)});
}

// In a large hashed table a search tests only distances, unless it is very far from the origin. The
// second cloud lies across that limit.
TEST_CASE_TEMPLATE("a large cloud outside the domain has the neighbours of brute force", Point,
                   ALL_POINTS) {
  using G = Grids<Point>;
  using Real = G::Real;
  bf::Queue queue{device()};
  for (const Real low : {Real{-8}, (1 / (32 * std::numeric_limits<Real>::epsilon())) - 12}) {
    const auto points = G::cloud(4500, low, 16);
    const auto queries = G::cloud(400, low - 2, 20, 2);
    const auto wanted = G::by_brute_force(points, &queries, 1, {});
    for (const unsigned cells : {1U, 4U}) {
      for (const typename G::Options& options : {typename G::Options{.cells_per_radius = cells},
                                                 {G::cube(low + 4, low + 8), {}, cells},
                                                 {G::cube(low + 1.5F, low + 14.5F), {}, cells},
                                                 {G::cube(low + 6, low + 200), {}, cells}}) {
        const typename G::Grid grid{queue, bf::to_device(queue, points), 1, options};
        G::check_rows(queue, bf::neighbors(queue, grid, bf::to_device(queue, queries)), wanted);
      }
    }
  }
}

TEST_CASE_TEMPLATE("the loops meet each neighbour once on both sides of the domain's edge", Point,
                   ALL_POINTS) {
  using G = Grids<Point>;
  bf::Queue queue{device()};
  const auto points = G::cloud(600, -4, 8);
  // A domain of nearly 256 cells leaves the points outside it no slots of their own.
  const typename G::Real crowded = G::axes == 2 ? 3.5 : 1.25;
  const auto few = G::cloud(200, -2, 4);
  G::check_loops(queue, few, 0.5, {G::cube(0, crowded)});
  G::check_loops(queue, few, 0.5, {G::cube(0, crowded), {true}});
  G::check_loops(queue, points, 1, {});
  G::check_loops(queue, points, 1, {G::cube(-1, 0)});
  G::check_loops(queue, points, 1, {G::cube(-1, 2), {false, true}});
}

TEST_CASE_TEMPLATE("points that no cells were planned for are not all compared", Point,
                   ALL_POINTS) {
  using G = Grids<Point>;
  bf::Queue queue{device()};
  const auto points = G::cloud(4000, 100, 100);
  CHECK_LT(G::mean_candidates(queue, points, 1, {G::cube(0, 10)}), 150);
  CHECK_LT(G::mean_candidates(queue, points, 1, {G::cube(0, 0)}), 150);

  // These are further from the origin, in cells, than an integer can count.
  const typename G::Real tiny = sizeof(typename G::Real) == 4 ? 1e-12F : 1e-25F;
  CHECK_LT(G::mean_candidates(queue, points, tiny), 150);
  auto twice = G::cloud(200, -100, 200);
  const auto once = twice;
  twice.insert(twice.end(), once.begin(), once.end());
  G::check(queue, twice, once, tiny);
}

TEST_CASE_TEMPLATE("points a billionth apart and a million from the origin are told apart", Point,
                   bf::Point2d, bf::Point3d) {
  using G = Grids<Point>;
  bf::Queue queue{device()};
  constexpr double far = 1e6;
  constexpr double step = 0x1p-33;  // From one double to the next.
  const typename G::Cloud line{{far, -far}, {far + (8 * step), -far}, {far + (17 * step), -far}};
  G::check_rows(queue,
                bf::neighbors(queue, typename G::Grid{queue, bf::to_device(queue, line), 1e-9}),
                {{1}, {0}, {}});

  const auto points = G::cloud(1000, far, 1e-8);
  for (const double radius : {1e-9, 8 * step, std::nextafter(8 * step, 0.0)}) {
    G::check(queue, points, {}, radius);
    G::check(queue, points, {}, radius, {G::cube(far, far + 5e-9)});
    G::check(queue, points, {}, radius, {G::cube(far, far + (64 * step)), {true, true}});
    G::check(queue, points, {}, radius, {G::cube(0, 2 * far), {true, true}});
  }
  CHECK_LT(G::mean_candidates(queue, G::cloud(4000, far, 1e-6), 1e-9), 150);
}

TEST_CASE_TEMPLATE("a counted span makes the grid that a span of its length makes", Point,
                   bf::Point3f, bf::Point2d) {
  using G = Grids<Point>;
  using Real = G::Real;
  bf::Queue queue{device()};
  const auto cloud = G::cloud(2600, -1, 20);
  const auto points = bf::to_device(queue, cloud);
  std::vector<Real> flat;
  for (const auto& point : cloud) flat.insert(flat.end(), point.begin(), point.end());
  const auto numbers = bf::to_device(queue, flat);
  const auto ids = bf::to_device(queue, random_values<u32>(cloud.size()));
  bf::Buffer<u32> count{queue, 1};
  bf::Buffer<u64> number_count{queue, 1};

  // This domain has a slot for each cell only if there are some hundreds of points.
  const auto domain = G::cube(0, G::axes == 2 ? 36 : 8.5);
  for (typename G::Options options :
       {typename G::Options{}, {domain}, {.domain = domain, .ids = ids}}) {
    const bool has_ids = !options.ids.empty();
    typename G::Grid grid;
    typename G::Grid of_numbers;
    const bf::Graph build = bf::capture(queue, [&] {
      grid.rebuild(queue, bf::counted(points, count), 1, options);
      of_numbers.rebuild(queue, bf::counted(numbers, number_count), 1, options);
    });
    for (const std::size_t n : sizes({2600, 0, 1, 100, 2048, 2049})) {
      INFO(n, " points");
      bf::fill(queue, count, static_cast<u32>(n));
      bf::fill(queue, number_count, n * G::axes);
      build.replay(queue);
      if (has_ids) options.ids = ids.subspan(0, n);
      const typename G::Grid plain{queue, points.subspan(0, n), 1, options};

      std::vector<u32> order = bf::to_host(queue, plain.order());
      while (order.size() < cloud.size()) order.push_back(static_cast<u32>(order.size()));
      check_result(bf::to_host(queue, grid.order()), order);
      check_bits(bf::to_host(queue, of_numbers.order()), order);

      const auto check_same = [&](const bf::CompressedRows& got, const bf::CompressedRows& wanted) {
        std::vector<u64> offsets = bf::to_host(queue, wanted.offsets);
        offsets.resize(cloud.size() + 1, wanted.indices.size());
        check_bits(bf::to_host(queue, got.offsets), offsets);
        check_result(bf::to_host(queue, got.indices), bf::to_host(queue, wanted.indices));
      };
      constexpr bf::NeighborOptions as_met{.ascending = false};
      check_same(bf::neighbors(queue, grid, as_met), bf::neighbors(queue, plain, as_met));
      check_same(bf::neighbors(queue, grid, bf::counted(numbers, number_count), as_met),
                 bf::neighbors(queue, plain, points.subspan(0, n), as_met));
    }
  }
}

TEST_CASE("a grid's count that is too large or that ends within a point is a fault") {
  bf::Queue queue{device()};
  const auto numbers = bf::to_device(queue, std::vector<f32>(12));
  const auto points = bf::to_device(queue, std::vector<bf::Point3f>(4));
  const auto five = bf::to_device(queue, std::vector<u32>{5});
  bf::NeighborGrid grid;
  CHECK_FAULT(queue, "ends within a point or triangle", 5,
              grid.rebuild(queue, bf::counted(numbers, five), 1));
  CHECK(bf::neighbors(queue, grid).indices.empty());
  grid.rebuild(queue, bf::counted(points, five), 1);
  CHECK_REFUSED(bf::KernelFault, "NeighborGrid::rebuild", queue.finish());
  CHECK_EQ(bf::neighbors(queue, grid).indices.size(), 12);

  bf::Buffer<u64> offsets{queue, 5};
  bf::Buffer<u32> indices{queue, 16};
  CHECK_REFUSED(
      bf::InvalidArgument, "the count of a counted span",
      bf::neighbors(queue, grid, bf::counted(points, offsets.subspan(4)), offsets, indices));
}

TEST_CASE("a grid of f64 in two dimensions refuses what makes no grid") {
  using Grid = bf::BasicNeighborGrid<bf::Point2d>;
  bf::Queue queue{device()};
  const auto numbers = bf::to_device(queue, std::vector<f64>(5));
  CHECK_REFUSED(bf::InvalidArgument, "holds 5 numbers, but they must come in pairs",
                Grid(queue, numbers, 1));
  CHECK_REFUSED(bf::InvalidArgument, "the radius is 1e-200, but must be from 2^-480 to 2^480",
                Grid(queue, numbers.subspan(1), 1e-200));
  const bf::Program program{device(), R"(
    #include <bifold/neighbor_grids.kernel>
    KERNEL void visit(NeighborGrid3d grid) {})"};
  CHECK_REFUSED(bf::Error, "NeighborGrid2d", program.kernel<Grid>("visit"));
}

TEST_CASE_TEMPLATE("[random] a grid of any kind of point has the neighbours of brute force", Point,
                   bf::Point2f, bf::Point2d, bf::Point3d) {
  using G = Grids<Point>;
  using Real = G::Real;
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    // Every coordinate is exact, even where the points are a few last places apart.
    const Real unit = generator.one_of<Real>({1, 0x1p-30F, 0x1p30F});
    const Real far = 1 / (512 * std::numeric_limits<Real>::epsilon());
    const Real middle = unit * generator.one_of<Real>({0, 100, far, -far});
    const std::array counts{generator.size(800), generator.size(100)};
    const auto points = G::cloud(counts[0], middle - (4 * unit), 8 * unit, generator.bits());
    const auto queries = G::cloud(counts[1], middle - (8 * unit), 16 * unit, generator.bits());
    const Real radius = unit * static_cast<Real>(1 + generator.below(30)) / 16;
    const Real half = unit * generator.one_of<Real>({2, 3, 4, 16});
    typename G::Options options{generator.maybe(G::cube(middle - half, middle + half))};
    for (auto& repeats : options.periodic) repeats = options.domain && generator.toss();
    options.cells_per_radius = 1 + generator.below(4);
    G::check(queue, points, queries, radius, options);
  });
}

#undef ALL_POINTS

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::grid_spaces
