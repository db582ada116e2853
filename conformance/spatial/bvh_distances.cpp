// What speeds up the search for closest points must not change a bit of them. The reference is a
// kernel that tries every triangle.

#include <bifold/graph.hpp>
#include <bifold/shapes.hpp>

#include <numeric>

#include "bvh_checks.hpp"
#include "harness/generator.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_distances");

/// A kernel's header must name its tree's type outright, so the text is put together here.
std::string distance_kernels(const std::string& tree) {
  return R"(
    #include <bifold/bvh_corners.kernel>

    KERNEL void count_visits()" +
         tree + R"( tree, GLOBAL const POINT* points, u64 n, GLOBAL u32* visits) {
      if (global_id(0) < n) visits[global_id(0)] = bvh_visits(tree, points[global_id(0)]);
    }

    KERNEL void try_all()" +
         tree + R"( tree, GLOBAL const POINT* points, u64 n, GLOBAL CLOSEST* results) {
      const u64 i = global_id(0);
      if (i >= n) return;
      CLOSEST best = {NO_PRIMITIVE, INFINITY, 0, 0, {0, 0, 0}};
      REAL least = INFINITY;
      for (u32 k = 0; k < bvh_size(tree); ++k) {
        const CORNERS c = bvh_corners(tree, k);
        if (c.a.x != c.a.x) continue;
        const CLOSEST near = closest_point_on_triangle(c.a, c.b, c.c, points[i]);
        const POINT gap = point_subtract(near.point, points[i]);
        if (point_dot(gap, gap) < least) {
          least = point_dot(gap, gap);
          best = near;
          best.primitive = k;
        }
      }
      results[i] = best;
    })";
}

/// A mesh and queries in one precision, from coordinates that are worked out in doubles.
template <class Real>
class Trial {
 public:
  using Point = std::conditional_t<sizeof(Real) == 4, Point3f, bf::Point3d>;
  using Tree = bf::BasicBvh<Point>;
  using Closest = bf::BasicClosestPoint<Point>;

  bf::Queue queue{device()};

  bf::Buffer<Point> upload(const std::vector<Vec>& points, f64 scale = 1, f64 shift = 0) {
    std::vector<Point> all;
    all.reserve(points.size());
    const auto place = [&](f64 x) { return static_cast<Real>((x + shift) * scale); };
    for (const Vec& p : points) all.push_back({place(p[0]), place(p[1]), place(p[2])});
    return bf::to_device(queue, all);
  }

  std::vector<Closest> searched(const Tree& tree, const bf::Span<const Point>& points,
                                const bf::BasicClosestPointOptions<Point>& options = {}) {
    bf::Buffer<Closest> results{queue, points.size()};
    bf::closest_point(queue, tree, points, results, options);
    return bf::to_host(queue, results);
  }

  std::vector<Closest> tried_all(const Tree& tree, const bf::Span<const Point>& points) {
    return run<Closest>("try_all", tree, points);
  }

  u64 visits(const Tree& tree, const bf::Span<const Point>& points) {
    const std::vector<u32> each = run<u32>("count_visits", tree, points);
    digest(each);
    return std::accumulate(each.begin(), each.end(), u64{0});
  }

 private:
  template <class Result>
  std::vector<Result> run(std::string_view name, const Tree& tree,
                          const bf::Span<const Point>& points) {
    constexpr bool single = sizeof(Real) == 4;
    static const bf::Program program{
        device(),
        distance_kernels(single ? "Bvh" : "Bvh3d"),
        {.defines = {{"REAL", name_of<Real>()},
                     {"POINT", single ? "Point3f" : "Point3d"},
                     {"CORNERS", single ? "Corners3f" : "Corners3d"},
                     {"CLOSEST", single ? "ClosestPoint" : "ClosestPoint3d"}}}};
    bf::Buffer<Result> results{queue, points.size()};
    program.kernel<Tree, bf::Span<const Point>, u64, bf::Span<Result>>(name)(
        queue, points.size(), tree, points, points.size(), results);
    return bf::to_host(queue, results);
  }
};

struct Sheet {
  std::vector<Vec> vertices;
  std::vector<Corners> triangles;
};

/// A square of `side` by `side` cells, of which half the triangles are turned over. `surface` gives
/// the place of each pair of parameters from -1 to 1.
template <class Surface>
Sheet sheet_of(u32 side, const Surface& surface) {
  Sheet made;
  for (u32 i = 0; i <= side; ++i) {
    for (u32 j = 0; j <= side; ++j) {
      made.vertices.push_back(surface((2.0 * i / side) - 1, (2.0 * j / side) - 1));
      if (i == side || j == side) continue;
      const u32 at = (i * (side + 1)) + j;
      made.triangles.push_back({at, at + 1, at + side + 1});
      made.triangles.push_back({at + 1, at + side + 1, at + side + 2});
    }
  }
  return made;
}

Vec tilted(f64 s, f64 t) { return {s + (0.3 * t), t - (0.2 * s), (0.7 * s) + (0.6 * t)}; }
Vec slivers(f64 s, f64 t) { return tilted(s, 1e-5 * t); }
Vec crumpled(f64 s, f64 t) { return {s, t, std::abs(std::fmod(37 * (s + 1) * (t + 2), 1)) / 3}; }

/// Every point of it is about as far from the origin as the next.
Vec dome(f64 s, f64 t) {
  const f64 length = std::sqrt((s * s) + (t * t) + 1);
  return {s / length, t / length, 1 / length};
}

std::vector<Vec> points_in_cube(std::size_t count) {
  const std::vector<i32> bits = random_values<i32>(3 * count);
  std::vector<Vec> points;
  for (std::size_t i = 0; i < bits.size(); i += 3)
    points.push_back({bits[i] * 0x1p-31, bits[i + 1] * 0x1p-31, bits[i + 2] * 0x1p-31});
  return points;
}

/// Near and far, on the sheet, and straight above its vertices, where six triangles tie.
std::vector<Vec> points_around(const Sheet& sheet, std::size_t count) {
  std::vector<Vec> points = points_in_cube(count);
  for (std::size_t i = 0; i < count; ++i) {
    Vec& p = points[i];
    const Vec& vertex = sheet.vertices[i * 7919 % sheet.vertices.size()];
    const f64 far = std::ldexp(1, static_cast<int>(i % 41) - 28);
    const Vec normal{-0.82, -0.39, 1.06};
    for (std::size_t k = 0; k < 3; ++k) {
      const std::array choices{p[k], p[k] * far, vertex[k], vertex[k] + (normal[k] * far)};
      p[k] = choices[i % 4];
    }
  }
  return points;
}

TEST_CASE_TEMPLATE("a tree for distances finds the bits of a search through all triangles", Real,
                   f32, f64) {
  Trial<Real> trial;
  const f64 limit = sizeof(Real) == 4 ? 0x1p60 : 0x1p500;
  const f64 distant = sizeof(Real) == 4 ? 3e3 : 3e11;
  typename Trial<Real>::Tree tree{bf::BvhOptions{.for_distances = true}};
  for (const auto surface : {tilted, slivers, crumpled, dome}) {
    Sheet sheet = sheet_of(max_size() < 1000 ? 4 : 17, surface);
    const std::vector<Vec> around = points_around(sheet, up_to(2000) / 10);
    for (std::size_t i = 5; i < sheet.vertices.size(); i += 31) sheet.vertices[i][1] = no_number;
    for (const auto& [scale, shift] :
         std::initializer_list<std::pair<f64, f64>>{{1, 0},
                                                    {1, distant},
                                                    {limit / 16, 0},
                                                    {limit * 8, 0},
                                                    {16 / limit, 0},
                                                    {1e-4 / limit, 0}}) {
      INFO("scale ", scale, ", shift ", shift);
      tree.rebuild(trial.queue, trial.upload(sheet.vertices, scale, shift),
                   bf::to_device(trial.queue, sheet.triangles));
      const auto points = trial.upload(around, scale, shift);
      check_result(trial.searched(tree, points), trial.tried_all(tree, points));
    }
  }
}

TEST_CASE("a tree for distances is right with very few triangles and after a replayed refit") {
  Trial<f32> trial;
  const Sheet before = sheet_of(max_size() < 1000 ? 4 : 12, dome);
  const Sheet after = sheet_of(max_size() < 1000 ? 4 : 12, tilted);
  const auto points = trial.upload(points_around(after, 60));
  const auto triangles = bf::to_device(trial.queue, before.triangles);
  for (const std::size_t size : sizes({0, 1, 2, 3, 16, 17, 18, 32, 257, 258})) {
    INFO(size, " triangles");
    auto vertices = trial.upload(before.vertices);
    Bvh tree{trial.queue,
             vertices,
             triangles.subspan(0, std::min(size, triangles.size())),
             {.for_distances = true}};
    const bf::Graph refit = bf::capture(trial.queue, [&] { tree.refit(trial.queue, vertices); });
    bf::copy(trial.queue, trial.upload(after.vertices), vertices);
    refit.replay(trial.queue);
    check_result(trial.searched(tree, points), trial.tried_all(tree, points));
    CHECK_LE(tree.memory_bytes(), (152 * size) + 32);
    const Bvh plain{trial.queue, vertices, triangles.subspan(0, tree.size())};
    CHECK_LE(plain.memory_bytes(), 120 * size);
  }
}

TEST_CASE_TEMPLATE("[large] a fine mesh takes fewer visits for distances and gives the same bits",
                   Real, f32, f64) {
  Trial<Real> trial;
  using Tree = typename Trial<Real>::Tree;
  for (const auto surface : {tilted, dome}) {
    const Sheet sheet = sheet_of(190, surface);
    const auto vertices = trial.upload(sheet.vertices);
    const auto triangles = bf::to_device(trial.queue, sheet.triangles);
    const Tree plain{trial.queue, vertices, triangles};
    const Tree prepared{trial.queue, vertices, triangles, {.for_distances = true}};
    const auto points = trial.upload(points_in_cube(20'000));
    CHECK_LT(3 * trial.visits(prepared, points.subspan(0, 500)),
             2 * trial.visits(plain, points.subspan(0, 500)));

    // The batch makes for itself what the plain tree lacks.
    for (const Real limit : {Real{endless}, Real{0.125}}) {
      const auto found = trial.searched(plain, points, {.max_distance = limit});
      check_result(trial.searched(prepared, points, {.max_distance = limit, .coherent = true}),
                   found);
      for (std::size_t first = 0; first < 2000; first += 100) {
        check_bits(trial.searched(plain, points.subspan(first, 100), {.max_distance = limit}),
                   {&found[first], &found[first + 100]});
      }
    }
    check_bits(trial.searched(prepared, points.subspan(0, 20)),
               trial.tried_all(plain, points.subspan(0, 20)));
  }
}

TEST_CASE("[large] a batch that fills the device gives the bits of small ones") {
  Trial<f32> trial;
  const Sheet sheet = sheet_of(12, tilted);
  const Bvh tree{trial.queue, trial.upload(sheet.vertices),
                 bf::to_device(trial.queue, sheet.triangles)};
  std::vector<Vec> distinct = points_around(sheet, 1001);
  for (std::size_t i = 0; i < distinct.size(); i += 50) distinct[i][0] = no_number;

  // Such a batch bounds each search by the results of a few others. Its size depends on the device,
  // so it repeats the points, and stays out of the digest.
  const std::size_t capacity = (std::size_t{5000} * device().info().compute_units) + 17'001;
  std::vector<Vec> repeated(capacity);
  for (std::size_t i = 0; i < capacity; ++i) repeated[i] = distinct[i % distinct.size()];
  const auto points = trial.upload(repeated);
  const std::size_t length = capacity - 45;
  const auto count = bf::to_device(trial.queue, std::vector{static_cast<u32>(length)});
  for (const f32 limit : {endless, 0.25F}) {
    const auto few = trial.searched(tree, trial.upload(distinct), {.max_distance = limit});
    digest(few);
    std::vector<ClosestPoint> wanted(capacity, {7});
    for (std::size_t i = 0; i < length; ++i) wanted[i] = few[i % few.size()];
    for (const bool coherent : {false, true}) {
      Fenced<ClosestPoint> results{trial.queue, std::vector<ClosestPoint>(capacity, {7})};
      bf::closest_point(trial.queue, tree, bf::counted(points, count), results.span(),
                        {.max_distance = limit, .coherent = coherent});
      check_bits(results.read(), wanted);
    }
  }
}

TEST_CASE_TEMPLATE("[random] a tree for distances finds the closest point of any sheet", Real, f32,
                   f64) {
  Trial<Real> trial;
  typename Trial<Real>::Tree tree{bf::BvhOptions{.for_distances = true}};
  in_random_rounds([&](bf::Queue& /*queue*/, Generator& generator) {
    const auto surface = generator.one_of({&tilted, &slivers, &crumpled, &dome});
    const auto side = static_cast<u32>(1 + generator.below((up_to(500) / 25) + 1));
    Sheet sheet = sheet_of(side, surface);
    const f64 roughness = std::ldexp(1, -static_cast<int>(generator.below(40)));
    for (Vec& vertex : sheet.vertices)
      vertex[generator.below(3)] += roughness * generator.below(1000) / 1000;
    const f64 scale =
        std::ldexp(1 + generator.below(99), static_cast<int>(generator.below(80)) - 40);
    const f64 shift = std::ldexp(1, static_cast<int>(generator.below(4 * sizeof(Real)))) - 1;
    INFO("side ", side, ", roughness ", roughness, ", scale ", scale, ", shift ", shift);
    const bool refits = generator.toss();
    tree.rebuild(
        trial.queue,
        trial.upload(refits ? sheet_of(side, dome).vertices : sheet.vertices, scale, shift),
        bf::to_device(trial.queue, sheet.triangles));
    if (refits) tree.refit(trial.queue, trial.upload(sheet.vertices, scale, shift));
    const auto points = trial.upload(points_around(sheet, up_to(100)), scale, shift);
    check_bits(trial.searched(tree, points), trial.tried_all(tree, points));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
