// Trees of doubles. A scene of floats is scaled by a power of two and shifted, which is exact, so
// brute force on the scene as it was gives the answers.

#include <bifold/shapes.hpp>

#include "bvh_checks.hpp"
#include "harness/generator.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_doubles");

using bf::Box3d;
using bf::Point3d;
using bf::Ray3d;
using bf::Sphere3d;
using Bvh3d = bf::BasicBvh<Point3d>;
using RayHit3d = bf::BasicRayHit<Point3d>;
using ClosestPoint3d = bf::BasicClosestPoint<Point3d>;

struct Placement {
  f64 scale = 1;
  f64 shift = 0;

  Point3d operator()(Point3f p) const {
    return {(p.x * scale) + shift, (p.y * scale) - shift, (p.z * scale) + shift};
  }
  Box3d operator()(const Box3f& box) const { return {(*this)(box.low), (*this)(box.high)}; }
  Sphere3d operator()(const Sphere3f& s) const { return {(*this)(s.center), s.radius * scale}; }
  Ray3d operator()(const Ray3f& ray) const {
    return {(*this)(ray.origin), Placement{scale}(ray.direction), ray.t_min, ray.t_max};
  }

  template <class T>
  auto operator()(bf::Queue& queue, const std::vector<T>& items) const {
    std::vector<decltype((*this)(T{}))> all(items.size());
    std::ranges::transform(items, all.begin(), *this);
    return bf::to_device(queue, all);
  }

  [[nodiscard]] Vec undone(Point3d p) const {
    return {(p.x - shift) / scale, (p.y + shift) / scale, (p.z - shift) / scale};
  }
};

Bvh3d placed_tree(bf::Queue& queue, const Scene& scene, const Placement& place) {
  if (scene.of_boxes) return {queue, place(queue, scene.boxes)};
  return {queue, place(queue, scene.vertices), bf::to_device(queue, scene.triangles)};
}

/// The brute force rounds in doubles too.
constexpr f64 tolerance = 16 * 0x1p-53;

void check_rays(bf::Queue& queue, const Bvh3d& tree, const std::vector<Shape>& shapes,
                const std::vector<Ray3f>& rays, const Placement& place) {
  bf::Buffer<RayHit3d> first{queue, rays.size()};
  bf::Buffer<u8> any{queue, rays.size()};
  bf::first_hit(queue, tree, place(queue, rays), first);
  bf::any_hit(queue, tree, place(queue, rays), any);
  const std::vector<RayHit3d> hits = bf::to_host(queue, first);
  const std::vector<u8> flags = bf::to_host(queue, any);
  digest(hits);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    INFO("ray ", i);
    u32 primitive = bf::no_primitive;
    Crossing best{.t = HUGE_VAL};
    for (u32 k = 0; k < shapes.size(); ++k) {
      const std::optional<Crossing> found = crossing(rays[i], shapes[k]);
      if (!found || found->t >= best.t) continue;
      primitive = k;
      best = *found;
    }
    REQUIRE_EQ(hits[i].primitive, primitive);
    REQUIRE_EQ(flags[i] != 0, primitive != bf::no_primitive);
    if (primitive == bf::no_primitive) continue;
    REQUIRE_LE(std::abs(hits[i].t - best.t), tolerance * (best.t + best.t_condition));
    REQUIRE_LE(std::abs(hits[i].u - best.u), tolerance * best.uv_condition);
    REQUIRE_LE(std::abs(hits[i].v - best.v), tolerance * best.uv_condition);
  }
}

void check_points(bf::Queue& queue, const Bvh3d& tree, const Scene& scene,
                  const std::vector<Point3f>& points, const Placement& place) {
  const std::vector<Shape> shapes = shapes_of(scene);
  bf::Buffer<ClosestPoint3d> results{queue, points.size()};
  bf::closest_point(queue, tree, place(queue, points), results);
  const std::vector<ClosestPoint3d> found = bf::to_host(queue, results);
  digest(found);
  const f64 slack = (4 * tolerance * scene.extent) + (4 * 0x1p-53 * place.shift / place.scale);
  for (std::size_t i = 0; i < points.size(); ++i) {
    INFO("point ", i);
    f64 least = HUGE_VAL;
    for (const Shape& shape : shapes)
      least = std::min(least, std::sqrt(squared_distance(widened(points[i]), shape)));
    const Vec nearest = place.undone(found[i].point);
    REQUIRE_LE(std::abs((found[i].distance / place.scale) - least), slack);
    REQUIRE_LE(std::abs(distance_between(nearest, widened(points[i])) - least), slack);
    const Shape& shape = shapes.at(found[i].primitive);
    if (shape.corners)
      REQUIRE_LE(distance_between(place_on(*shape.corners, found[i].u, found[i].v), nearest),
                 slack);
  }
}

void check_placed(bf::Queue& queue, const Bvh3d& tree, const Scene& scene, const Placement& place) {
  const Probes probes = probes_for(scene, 60);
  check_rays(queue, tree, shapes_of(scene), probes.rays, place);
  check_points(queue, tree, scene, probes.points, place);
  check_rows(fetched(queue, bf::overlaps(queue, tree, place(queue, probes.boxes))),
             rows_for(probes.boxes, scene));
  check_rows(fetched(queue, bf::overlaps(queue, tree, place(queue, probes.spheres))),
             rows_for(probes.spheres, scene));
  check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)), pairs_within(scene));
}

TEST_CASE("a tree of f64 answers to double's accuracy at any scale") {
  bf::Queue queue{device()};
  for (const Placement& place : {Placement{}, Placement{0x1p-400}, Placement{0x1p400}}) {
    for (const Scene& scene : {random_triangles(up_to(300)), random_boxes(up_to(300))}) {
      INFO("scale ", place.scale, ", boxes ", scene.of_boxes);
      check_placed(queue, placed_tree(queue, scene, place), scene, place);
    }
  }
}

TEST_CASE("a tree of f64 tells apart what floats cannot before and after a refit") {
  bf::Queue queue{device()};
  // A float there is 65,536 times coarser than the scenes' lattice.
  const Placement place{0x1p-20, 1e6};
  for (const Scene& scene : {flat_mesh(6), lattice_boxes(up_to(300))}) {
    Bvh3d tree = placed_tree(queue, scene, place);
    check_placed(queue, tree, scene, place);
    const Scene moved = placed(scene, 2, {1, 2, 3});
    scene.of_boxes ? tree.refit(queue, place(queue, moved.boxes))
                   : tree.refit(queue, place(queue, moved.vertices));
    check_placed(queue, tree, moved, place);
    const Box3d bounds = place(tree_of(queue, moved).bounds(queue));
    CHECK(tree.bounds(queue) == bounds);
    CHECK(tree.snapshot(queue).root().box() == bounds);
  }
}

/// The boxes of a snapshot's leaves, by primitive. Checks that each parent is the union of its
/// children.
std::vector<Box3d> leaf_boxes(bf::Queue& queue, const Bvh3d& tree) {
  const auto snapshot = tree.snapshot(queue);
  std::vector<Box3d> boxes(tree.size());
  for (std::vector pending{snapshot.root()}; !pending.empty();) {
    const auto node = pending.back();
    pending.pop_back();
    if (const std::optional<u32> primitive = node.primitive()) {
      boxes.at(*primitive) = node.box();
      continue;
    }
    const Box3d a = pending.emplace_back(node.child(0)).box();
    const Box3d b = pending.emplace_back(node.child(1)).box();
    REQUIRE(node.box() == Box3d{{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y),
                                 std::min(a.low.z, b.low.z)},
                                {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y),
                                 std::max(a.high.z, b.high.z)}});
  }
  CHECK(snapshot.root().box() == tree.bounds(queue));
  return boxes;
}

void check_last_bits(bf::Queue& queue, const bf::Buffer<Box3d>& on_device) {
  const auto below = [](f64 x) { return std::nextafter(x, -HUGE_VAL); };
  const auto above = [](f64 x) { return std::nextafter(x, HUGE_VAL); };
  const std::vector<Box3d> boxes = bf::to_host(queue, on_device);
  const Bvh3d tree{queue, on_device};
  CHECK(leaf_boxes(queue, tree) == boxes);

  // Two corners of each box, and the nearest places outside them.
  std::vector<Box3d> queries;
  for (const auto& [low, high] : boxes) {
    for (const Point3d& p :
         {low, high, Point3d{below(low.x), low.y, low.z}, Point3d{high.x, high.y, above(high.z)}})
      queries.push_back({p, p});
  }
  Rows wanted;
  for (const auto& [p, same] : queries) {
    for (u32 i = 0; i < boxes.size(); ++i) {
      const auto& [low, high] = boxes[i];
      if (low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y && low.z <= p.z &&
          p.z <= high.z)
        wanted.indices.push_back(i);
    }
    wanted.offsets.push_back(wanted.indices.size());
  }
  check_rows(fetched(queue, bf::overlaps(queue, tree, bf::to_device(queue, queries))), wanted);
}

TEST_CASE("a tree of f64 keeps to the last bit of its boxes at any scale") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1, 2, 300})) {
    for (const Placement& place : {Placement{1.0 / 3, 0.1}, Placement{1e-7, 1e6}, Placement{1e-310},
                                   Placement{1.5e308, -7e307 / 8}}) {
      INFO(size, " boxes, scale ", place.scale);
      check_last_bits(queue, place(queue, placed(random_boxes(size), 0.7F).boxes));
    }
  }
}

// The distance from another box to such a side is rounded to a whole number.
TEST_CASE("a tree of f64 keeps to the last bit of a box that only just passes 0") {
  bf::Queue queue{device()};
  std::vector<Box3d> boxes;
  for (const u32 bits : random_values<u32>(up_to(60))) {
    const auto side = [&](u32 axis) { return static_cast<f64>((bits >> (8 * axis)) % 4) - 2; };
    const Point3d low{side(0), side(1), side(2)};
    boxes.push_back({{low.x - 1e-30, low.y - 1e-30, low.z - 1e-30},
                     {low.x + 1 + 1e-30, low.y + 1 + 1e-30, low.z + 1 + 1e-30}});
  }
  check_last_bits(queue, bf::to_device(queue, boxes));
}

TEST_CASE("a tree of f64 answers alike with shared vertices, with spare ones and with lost ones") {
  bf::Queue queue{device()};
  const Placement place{0x1p-20, 1e6};
  for (const std::size_t spare : {0U, 1000U}) {
    INFO(spare, " spare vertices");
    Scene scene = flat_mesh(6);
    scene.vertices.resize(scene.vertices.size() + spare);
    Bvh3d tree = placed_tree(queue, scene, place);
    check_placed(queue, tree, scene, place);

    // One vertex is not finite, and the last ones are beyond the length of a counted span.
    scene.vertices[10].y = endless;
    const u32 length = 40;
    const auto vertices = place(queue, scene.vertices);
    const auto count = bf::to_device(queue, std::vector{length});
    tree.refit(queue, bf::CountedSpan<const Point3d>{vertices, count});
    std::fill(scene.vertices.begin() + length, scene.vertices.end(), Point3f{no_number, 0, 0});
    check_placed(queue, tree, scene, place);
    CHECK_EQ(leaf_boxes(queue, tree).size(), scene.size());
  }
}

TEST_CASE("a soup of f64 keeps every bit of its corners as triangles go and come back") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh_corners.kernel>
    DEVICE Point3d if_found(Bvh3d tree, u64 triangle, Point3d corner) {
      BVH_FOR_CANDIDATES(primitive, tree, make_Box3d(corner, corner)) {
        if (primitive == triangle) return corner;
      }
      return make_Point3d(0, 0, 0);
    }
    KERNEL void find_corners(Bvh3d tree, GLOBAL Point3d* found) {
      const u64 i = global_id(0);
      if (i >= 3 * bvh_size(tree)) return;
      const Corners3d own = bvh_corners(tree, i / 3);
      found[i] = if_found(tree, i / 3, i % 3 == 0 ? own.a : i % 3 == 1 ? own.b : own.c);
    })"};
  const auto find_corners = program.kernel<Bvh3d, bf::Span<Point3d>>("find_corners");
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(700));
  Bvh3d tree = placed_tree(queue, scene, {});
  bf::Buffer<Point3d> found{queue, 3 * scene.size()};
  for (const Placement& place : {Placement{1.0 / 3, 0.1}, Placement{1e-7, 1e6}, Placement{1e-310},
                                 Placement{1e308, -7e307 / 8}}) {
    for (const std::size_t period : {2U, 1U, 50U}) {
      INFO("scale ", place.scale, ", without one triangle in ", period);
      std::vector<Point3d> vertices = bf::to_host(queue, place(queue, scene.vertices));
      std::vector<Point3d> wanted(found.size());
      for (std::size_t i = 0; i < scene.size(); ++i) {
        const Corners& triangle = scene.triangles[i];
        if (i % period == 0) {
          vertices[triangle[i % 3]].z = HUGE_VAL;
        } else {
          for (std::size_t k = 0; k < 3; ++k) wanted[(3 * i) + k] = vertices[triangle[k]];
        }
      }
      tree.refit(queue, bf::to_device(queue, vertices));
      find_corners(queue, found.size(), tree, found);
      check_result(bf::to_host(queue, found), wanted);
    }
  }
}

TEST_CASE("boxes of f64 that are endless along one axis take few visits") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh_f64.kernel>
    KERNEL void visit(Bvh3d tree, GLOBAL const Point3d* points, u64 n, GLOBAL u32* visits) {
      if (global_id(0) < n) visits[global_id(0)] = bvh_visits(tree, points[global_id(0)]);
    })"};
  bf::Queue queue{device()};
  std::vector<Box3d> columns;
  std::vector<Point3d> points;
  for (u32 i = 0; i < 1024; ++i) {
    const f64 x = 1e6 + (1e-6 * (i % 32));
    const f64 y = 1e-6 * (i >> 5U);
    columns.push_back({{x, y, -HUGE_VAL}, {x + 5e-7, y + 5e-7, HUGE_VAL}});
    points.push_back({x + 1e-7, y + 1e-7, 3});
  }
  bf::Buffer<u32> visits{queue, points.size()};
  program.kernel<Bvh3d, bf::Span<const Point3d>, u64, bf::Span<u32>>("visit")(
      queue, points.size(), Bvh3d{queue, bf::to_device(queue, columns)},
      bf::to_device(queue, points), points.size(), visits);
  CHECK_LE(std::ranges::max(bf::to_host(queue, visits)), 20);
}

TEST_CASE("a tree over f64 points finds each of them a nanometre from the next") {
  bf::Queue queue{device()};
  std::vector<Point3d> points;
  // Enough for the queries to be sorted.
  for (u32 i = 0; i < up_to(17'000); ++i) {
    const auto step = [&](u32 unit) { return 1e6 + (1e-9 * static_cast<f64>(i / unit % 27)); };
    points.push_back({step(1), step(27), step(27 * 27)});
  }
  const auto on_device = bf::to_device(queue, points);
  bf::Buffer<ClosestPoint3d> results{queue, points.size()};
  bf::closest_point(queue, Bvh3d::of_points(queue, on_device), on_device, results,
                    {.max_distance = 1e-10});
  std::vector<ClosestPoint3d> wanted;
  wanted.reserve(points.size());
  for (const Point3d& p : points) wanted.push_back({wanted.size(), 0, 0, 0, p});
  check_result(bf::to_host(queue, results), wanted);
}

TEST_CASE("[large] a tree over f64 points splits clusters that are 10^-14 of the scene") {
  bf::Queue queue{device()};
  const std::vector<Point3f> unit = probes_for({}, 3000).points;
  std::vector<Point3d> points;
  points.reserve(unit.size());
  for (const Point3f& p : unit)
    points.push_back(Placement{1e-14, static_cast<f64>(points.size() % 3) - 1}(p));
  const auto snapshot = Bvh3d::of_points(queue, bf::to_device(queue, points)).snapshot(queue);

  // A tree that splits space has many nodes that are small beside their cluster. One that splits
  // by index has next to none.
  std::size_t small = 0;
  for (std::vector pending{snapshot.root()}; !pending.empty();) {
    const auto node = pending.back();
    pending.pop_back();
    for (std::size_t i = 0; i < node.child_count(); ++i) pending.push_back(node.child(i));
    const auto [low, high] = node.box();
    if (node.child_count() != 0 && (high.x - low.x) + (high.y - low.y) + (high.z - low.z) < 5e-15)
      ++small;
  }
  CHECK_GE(small, points.size() / 2);
  digest(std::vector{u64{small}});
}

TEST_CASE("a kernel takes a tree of f64 beside one of f32 and gets the batches' bits") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh_corners.kernel>
    KERNEL void ask(Bvh3d fine, Bvh coarse, GLOBAL const Ray3d* rays, u64 n, GLOBAL RayHit3d* hits,
                    GLOBAL ClosestPoint3d* closest, GLOBAL u32* agrees) {
      const u64 i = global_id(0);
      if (i >= n) return;
      const Point3d p = rays[i].origin;
      hits[i] = bvh_first_hit(fine, rays[i]);
      closest[i] = bvh_closest_point(fine, p, INFINITY);
      const Corners3d c = bvh_corners(fine, closest[i].primitive);
      const f64 reach = closest_point_on_triangle(c.a, c.b, c.c, p).distance;
      f64 least = INFINITY;
      BVH_FOR_HITS(hit, fine, rays[i]) { least = min(least, hit.t); }
      bool met = false;
      BVH_FOR_OVERLAPS(primitive, fine, make_Sphere3d(p, reach)) {
        met |= primitive == closest[i].primitive;
      }
      u32 all = 0;
      BVH_FOR_CANDIDATES(primitive, coarse, bvh_bounds(coarse)) { ++all; }
      agrees[i] = reach == closest[i].distance && least == hits[i].t && met && all == bvh_size(fine);
    })"};
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(200));
  const Placement place{0x1p-10, 1000};
  const Bvh3d tree = placed_tree(queue, scene, place);
  const std::vector<Ray3f> rays = probes_for(scene, 50).rays;
  std::vector<Point3f> origins(rays.size());
  std::ranges::transform(rays, origins.begin(), &Ray3f::origin);
  const std::size_t n = rays.size();
  std::array hits{bf::Buffer<RayHit3d>{queue, n}, bf::Buffer<RayHit3d>{queue, n}};
  std::array closest{bf::Buffer<ClosestPoint3d>{queue, n}, bf::Buffer<ClosestPoint3d>{queue, n}};
  bf::Buffer<u32> agrees{queue, n};
  program.kernel<Bvh3d, Bvh, bf::Span<const Ray3d>, u64, bf::Span<RayHit3d>,
                 bf::Span<ClosestPoint3d>, bf::Span<u32>>("ask")(
      queue, n, tree, tree_of(queue, scene), place(queue, rays), n, hits[0], closest[0], agrees);
  bf::first_hit(queue, tree, place(queue, rays), hits[1]);
  bf::closest_point(queue, tree, place(queue, origins), closest[1]);
  check_result(bf::to_host(queue, hits[0]), bf::to_host(queue, hits[1]));
  check_result(bf::to_host(queue, closest[0]), bf::to_host(queue, closest[1]));
  check_result(bf::to_host(queue, agrees), std::vector<u32>(n, 1));
  CHECK_REFUSED(bf::InvalidArgument, "Bvh3d",
                program.kernel<Bvh, Bvh, bf::Span<const Ray3d>, u64, bf::Span<RayHit3d>,
                               bf::Span<ClosestPoint3d>, bf::Span<u32>>("ask"));
}

TEST_CASE("[random] a tree of f64 that is built again and again answers as brute force does") {
  Bvh3d tree;
  in_random_rounds([&](bf::Queue& queue, Generator& generator) {
    const auto make = generator.one_of({&random_triangles, &random_boxes, &lattice_boxes});
    const std::size_t size = 8 + generator.size(400);
    Scene scene = make(size, generator.bits());
    // Only a lattice can be shifted exactly.
    Placement place{std::ldexp(1, static_cast<int>(generator.below(801)) - 400)};
    if (make == &lattice_boxes) place.shift = place.scale * generator.below(1U << 20U) * 0x1p20;
    scene.of_boxes
        ? tree.rebuild(queue, place(queue, scene.boxes))
        : tree.rebuild(queue, place(queue, scene.vertices), bf::to_device(queue, scene.triangles));
    if (generator.toss()) {
      scene = scrambled(scene);
      scene.of_boxes ? tree.refit(queue, place(queue, scene.boxes))
                     : tree.refit(queue, place(queue, scene.vertices));
    }
    CHECK_EQ(leaf_boxes(queue, tree).size(), size);
    check_placed(queue, tree, scene, place);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
