#include <bifold/shapes.hpp>

#include "harness/generator.hpp"
#include "harness/harness.hpp"

namespace conformance::nearest {
namespace {

TEST_SUITE_BEGIN("spatial/nearest");

template <class Real>
struct Search {
  using Point = std::conditional_t<sizeof(Real) == 4, bf::Point3f, bf::Point3d>;
  using Cloud = std::vector<Point>;
  using Tree = bf::BasicBvh<Point>;
  using Options = bf::BasicNearestOptions<Point>;
  static constexpr Real endless = std::numeric_limits<Real>::infinity();

  struct Found {
    std::vector<u32> indices;
    std::vector<Real> distances;
  };

  /// With few `steps` to the side, many points coincide and many distances tie.
  static Cloud cloud(std::size_t count, Real low, Real side, u64 seed = 1, u32 steps = 1000003) {
    Cloud points;
    const std::vector<u32> bits = random_values<u32>(3 * std::min(count, max_size()), seed);
    const auto at = [&](std::size_t i) {
      return low + (side * static_cast<Real>(bits[i] % steps) / static_cast<Real>(steps));
    };
    for (std::size_t i = 0; i < bits.size(); i += 3)
      points.push_back({at(i), at(i + 1), at(i + 2)});
    return points;
  }

  static Found by_brute_force(const Cloud& points, const Cloud& queries, std::size_t k,
                              Real max_distance = endless) {
    Found found;
    std::vector<std::pair<Real, u32>> all;
    for (const Point& query : queries) {
      all.clear();
      for (u32 i = 0; i < points.size(); ++i) {
        const Real x = points[i].x - query.x, y = points[i].y - query.y, z = points[i].z - query.z;
        const Real square = std::fma(z, z, std::fma(y, y, x * x));
        if (square < endless && std::sqrt(square) <= max_distance) all.emplace_back(square, i);
      }
      all.resize(std::max(all.size(), k), {endless, bf::no_primitive});
      std::ranges::partial_sort(all, all.begin() + static_cast<std::ptrdiff_t>(k));
      for (const auto& [square, index] : std::span{all}.first(k)) {
        found.indices.push_back(index);
        found.distances.push_back(std::sqrt(square));
      }
    }
    return found;
  }

  static Found in_a_batch(bf::Queue& queue, const Tree& tree, const Cloud& queries, std::size_t k,
                          const Options& options = {}, std::size_t offset = 0) {
    Fenced<u32> indices{queue, std::vector<u32>(queries.size() * k), offset};
    Fenced<Real> distances{queue, std::vector<Real>(queries.size() * k), offset};
    bf::k_nearest(queue, tree, Fenced<Point>{queue, queries, 1}, k, indices.span(),
                  distances.span(), options);
    return {indices.read(), distances.read()};
  }

  /// The loop is asked for one point more, and breaks.
  static Found in_a_kernel(bf::Queue& queue, const Tree& tree, const Cloud& queries, u32 k,
                           Real max_distance = endless) {
    const bool single = sizeof(Real) == 4;
    static const bf::Program program{
        device(),
        {"find", std::string{R"(
      #include <bifold/bvh_nearest.kernel>
      KERNEL void find()"} +
                     (single ? "Bvh" : "Bvh3d") +
                     R"( tree, GLOBAL const POINT* queries, u64 n, u32 k,
                       REAL max_distance, GLOBAL u32* indices, GLOBAL REAL* distances) {
        if (global_id(0) >= n) return;
        u64 place = global_id(0) * k;
        BVH_FOR_NEAREST(near, tree, queries[global_id(0)], k + global_id(0) % 2, max_distance) {
          if (place == (global_id(0) + 1) * k && global_id(0) % 2 == 1) break;
          indices[place] = near.index;
          distances[place++] = near.distance == sqrt(near.squared_distance) ? near.distance : -1;
        }
      })"},
        {.defines = {{"REAL", name_of<Real>()}, {"POINT", single ? "Point3f" : "Point3d"}}}};
    Fenced<u32> indices{queue, std::vector<u32>(queries.size() * k, bf::no_primitive)};
    Fenced<Real> distances{queue, std::vector<Real>(queries.size() * k, endless)};
    program.kernel<Tree, bf::Span<const Point>, u64, u32, Real, bf::Span<u32>, bf::Span<Real>>(
        "find")(queue, queries.size(), tree, bf::to_device(queue, queries), queries.size(), k,
                max_distance, indices.span(), distances.span());
    return {indices.read(), distances.read()};
  }

  static void check_found(const Found& got, const Found& wanted) {
    check_result(got.indices, wanted.indices);
    check_result(got.distances, wanted.distances);
  }

  static void check(bf::Queue& queue, const Tree& tree, const Cloud& points, const Cloud& queries,
                    u32 k, Real max_distance = endless) {
    INFO(k, " of ", points.size(), " points, within ", max_distance);
    const Found wanted = by_brute_force(points, queries, k, max_distance);
    check_found(in_a_batch(queue, tree, queries, k, {max_distance}), wanted);
    check_found(in_a_kernel(queue, tree, queries, k, max_distance), wanted);
  }

  static Tree tree_of(bf::Queue& queue, const Cloud& points) {
    return Tree::of_points(queue, bf::to_device(queue, points));
  }

  static void check(bf::Queue& queue, const Cloud& points, const Cloud& queries, u32 k,
                    Real max_distance = endless) {
    check(queue, tree_of(queue, points), points, queries, k, max_distance);
  }
};

TEST_CASE_TEMPLATE("the nearest points are those of brute force, and missing ones are marked", Real,
                   f32, f64) {
  using S = Search<Real>;
  bf::Queue queue{device()};
  const auto queries = S::cloud(70, -2, 4, 2);
  for (const std::size_t n : sizes({0, 1, 2, 15, 16, 17, 32, 33, 257, 5000})) {
    const auto points = S::cloud(n, -1, 2);
    const auto tree = S::tree_of(queue, points);
    for (const u32 k : {0U, 9U, 12U, 16U, 33U, 100U}) S::check(queue, tree, points, queries, k);
  }
}

TEST_CASE("each length of list gives the nearest points, at any offset and with no distances") {
  using S = Search<f32>;
  bf::Queue queue{device()};
  const auto points = S::cloud(600, 0, 1, 1, 16);
  const auto queries = S::cloud(50, 0, 1, 2, 16);
  const bf::Bvh tree = S::tree_of(queue, points);
  for (const std::size_t k : {1U, 4U, 5U, 8U, 17U, 32U, 64U, 601U}) {
    const S::Found wanted = S::by_brute_force(points, queries, k);
    for (const std::size_t offset : {0U, 1U, 4U})
      S::check_found(S::in_a_batch(queue, tree, queries, k, {}, offset), wanted);
    bf::Buffer<u32> indices{queue, queries.size() * k};
    bf::k_nearest(queue, tree, bf::to_device(queue, queries), k, indices, {});
    check_bits(bf::to_host(queue, indices), wanted.indices);
  }
}

TEST_CASE_TEMPLATE("of points that are equally near the lowest indices are found", Real, f32, f64) {
  using S = Search<Real>;
  bf::Queue queue{device()};
  auto points = S::cloud(10'500, 0, 1);
  auto tree = S::tree_of(queue, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i % 21 != 0) points[i] = {0.25, 0.5, 0.75};
  }
  // From so far away, the distances to all points round alike.
  const typename S::Cloud queries{{0.25, 0.5, 0.75}, {0.25, 0.5, 0.76F}, {0, 0, 0},
                                  {1e4, 0, 0},       {1e7, 1e7, -1e7},   {0, 1e18F, 0}};
  // A refit leaves the copies in no order, and all over the tree.
  tree.refit(queue, bf::to_device(queue, points));
  for (const u32 k : {16U, 40U}) {
    S::check(queue, tree, points, queries, k);
    S::check(queue, points, queries, k);
    S::check(queue, S::cloud(3000, 0, 8, 1, 8), S::cloud(60, -2, 16, 2, 32), k);
  }
}

TEST_CASE_TEMPLATE("a point at just the greatest distance is among the nearest", Real, f32, f64) {
  using S = Search<Real>;
  bf::Queue queue{device()};
  const auto points = S::cloud(1000, 0, 8, 1, 8);
  const auto queries = S::cloud(60, -2, 12, 2, 12);
  const Real root = std::sqrt(Real{2});
  for (const Real reach : {Real{0}, Real{1}, root, std::nextafter(root, Real{0})}) {
    for (const u32 k : {12U, 40U}) S::check(queue, points, queries, k, reach);
  }
}

TEST_CASE_TEMPLATE("points and queries that are not finite are near to nothing", Real, f32, f64) {
  using S = Search<Real>;
  using Limits = std::numeric_limits<Real>;
  bf::Queue queue{device()};
  auto points = S::cloud(20, 0, 1);
  for (const Real odd : {Limits::infinity(), -Limits::quiet_NaN(), Limits::max(), Real{1e9}})
    points.insert(points.begin() + 3, {{odd, 0, 0}, {0, -odd, 0}, {odd, odd, odd}});
  S::check(queue, points, points, 40);
  S::check(queue, typename S::Cloud(40, {Limits::quiet_NaN(), 0, 0}), points, 16);
}

TEST_CASE("the nearest of f64 points a billionth apart are found a million from the origin") {
  using S = Search<f64>;
  bf::Queue queue{device()};
  S::check(queue, S::cloud(2000, 1e6, 1e-8), S::cloud(100, 1e6, 1e-8, 2), 16);
}

TEST_CASE("many queries are sorted without a change, and a count leaves the rest untouched") {
  using S = Search<f32>;
  constexpr std::size_t k = 12;
  bf::Queue queue{device()};
  const auto points = S::cloud(300, 0, 1);
  const auto queries = S::cloud(17'000, -1, 3, 2);
  const auto on_device = bf::to_device(queue, points);
  const auto asked = bf::to_device(queue, queries);
  const S::Found all = S::by_brute_force(points, queries, k);
  S::check_found(S::in_a_batch(queue, S::tree_of(queue, points), queries, k, {.coherent = true}),
                 all);
  S::check(queue, {{1, 2, 3}}, queries, 9);

  bf::Buffer<u32> counts{queue, 2};
  bf::Buffer<u32> indices{queue, queries.size() * k};
  bf::Buffer<f32> distances{queue, queries.size() * k};
  bf::Bvh tree;
  const bf::Graph search = bf::capture(queue, [&] {
    bf::fill(queue, indices, 7U);
    bf::fill(queue, distances, 7.0F);
    tree.rebuild_points(queue, bf::counted(on_device, counts.subspan(0, 1)));
    bf::k_nearest(queue, tree, bf::counted(asked, counts.subspan(1)), k, indices, distances);
  });
  using Counts = std::array<std::size_t, 2>;
  for (const auto& [n, m] : {Counts{points.size(), queries.size()},
                             {points.size() / 2, queries.size() / 3},
                             {0, 1},
                             {1, 0}}) {
    bf::fill(queue, counts.subspan(0, 1), static_cast<u32>(n));
    bf::fill(queue, counts.subspan(1), static_cast<u32>(m));
    search.replay(queue);
    S::Found wanted = S::by_brute_force({points.data(), points.data() + n},
                                        {queries.data(), queries.data() + m}, k);
    wanted.indices.resize(indices.size(), 7);
    wanted.distances.resize(indices.size(), 7);
    S::check_found({bf::to_host(queue, indices), bf::to_host(queue, distances)}, wanted);
  }
}

TEST_CASE("k_nearest refuses what it cannot answer, and writes nothing") {
  bf::Queue queue{device()};
  auto numbers = bf::to_device(queue, std::vector<f32>(6, 1));
  const bf::Bvh cloud = bf::Bvh::of_points(queue, numbers);
  const bf::Bvh boxes{queue, bf::to_device(queue, std::vector<bf::Box3f>(3))};
  auto indices = bf::to_device(queue, std::vector<u32>(6, 7));
  bf::Buffer<f32> distances{queue, 6};
  CHECK_REFUSED(bf::InvalidArgument, "k_nearest: the tree holds boxes, but must hold points",
                bf::k_nearest(queue, boxes, numbers, 3, indices, distances));
  CHECK_REFUSED(bf::InvalidArgument, "the index span holds 6 elements, but needs 4 for each query",
                bf::k_nearest(queue, cloud, numbers, 4, indices, distances));
  CHECK_REFUSED(bf::InvalidArgument, "the index span holds 6 elements",
                bf::k_nearest(queue, cloud, numbers, (u64{1} << 63U) + 3, indices, distances));
  CHECK_REFUSED(bf::InvalidArgument, "the distance span holds 5 elements",
                bf::k_nearest(queue, cloud, numbers, 3, indices, distances.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "overlap",
                bf::k_nearest(queue, cloud, numbers, 3, indices, numbers));
  CHECK_REFUSED(bf::InvalidArgument, "in threes",
                bf::k_nearest(queue, cloud, numbers.subspan(1), 6, indices, distances));
  for (const f32 reach : {-1.0F, std::numeric_limits<f32>::quiet_NaN()}) {
    CHECK_REFUSED(bf::InvalidArgument, "max_distance is",
                  bf::k_nearest(queue, cloud, numbers, 3, indices, distances, {reach}));
  }
  check_bits(bf::to_host(queue, indices), std::vector<u32>(6, 7));
  check_bits(Search<f32>::in_a_kernel(queue, boxes, {{0, 0, 0}}, 1).indices, {bf::no_primitive});
}

TEST_CASE("[random] the nearest points are those of brute force") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    using S = Search<f32>;
    const std::array counts{generator.size(3000), generator.size(100)};
    const u32 steps = generator.one_of({2U, 10U, 100U, 1000003U});
    const auto points = S::cloud(counts[0], -4, 8, generator.bits(), steps);
    const auto queries = S::cloud(counts[1], -8, 16, generator.bits(), steps);
    const auto k = static_cast<u32>(9 + generator.below(70));
    S::check(queue, points, queries, k, generator.one_of({1.0F, 4.0F, S::endless}));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::nearest
