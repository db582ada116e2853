#include "bvh_checks.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_kernels");

constexpr std::string_view user_source = R"(
  #include <bifold/bvh.kernel>

  KERNEL void nearest(GLOBAL const Ray3f* rays, Bvh tree, GLOBAL const Point3f* points, u64 n,
                      f32 max_distance, GLOBAL RayHit* hits, GLOBAL u8* any,
                      GLOBAL ClosestPoint* closest) {
    const u64 i = global_id(0);
    if (i >= n) return;
    const Ray3f ray = make_Ray3f(rays[i].origin, rays[i].direction, rays[i].t_min, rays[i].t_max);
    hits[i] = bvh_first_hit(tree, ray);
    any[i] = bvh_any_hit(tree, ray);
    closest[i] = bvh_closest_point(tree, make_Point3f(points[i].x, points[i].y, points[i].z),
                                   max_distance);
  }

  KERNEL void describe(Bvh first, Bvh second, GLOBAL u32* sizes, GLOBAL Box3f* bounds) {
    if (global_id(0) != 0) return;
    sizes[0] = bvh_size(first);
    sizes[1] = bvh_size(second);
    bounds[0] = bvh_bounds(first);
    bounds[1] = bvh_bounds(second);
  }

  // Five rows for each query, of how often each primitive came up.
  KERNEL void mark(Bvh tree, GLOBAL const Box3f* boxes, GLOBAL const Sphere3f* spheres,
                   GLOBAL const Ray3f* rays, u64 n, GLOBAL u8* marks, GLOBAL RayHit* first) {
    const u64 i = global_id(0);
    if (i >= n) return;
    GLOBAL u8* row = marks + i * bvh_size(tree);
    const u64 stride = n * bvh_size(tree);
    const Box3f box = make_Box3f(boxes[i].low, boxes[i].high);
    const Sphere3f sphere = make_Sphere3f(spheres[i].center, spheres[i].radius);
    BVH_FOR_OVERLAPS(primitive, tree, box) { ++row[primitive]; }
    BVH_FOR_OVERLAPS(primitive, tree, sphere) { ++row[stride + primitive]; }
    BVH_FOR_CANDIDATES(primitive, tree, box) { ++row[2 * stride + primitive]; }
    BVH_FOR_CANDIDATES(primitive, tree, sphere) { ++row[3 * stride + primitive]; }
    BVH_FOR_HITS(hit, tree, rays[i]) {
      ++row[4 * stride + hit.primitive];
      if (hit.t < first[i].t || (hit.t == first[i].t && hit.primitive < first[i].primitive))
        first[i] = hit;
    }
  }

  KERNEL void nest(Bvh tree, GLOBAL const Box3f* boxes, u64 n, GLOBAL u32* counts) {
    const u64 i = global_id(0);
    if (i >= n) return;
    u32 count = 0;
    BVH_FOR_OVERLAPS(neighbour, tree, boxes[i]) {
      if (neighbour % 3 == 0) continue;
      u32 seen = 0;
      BVH_FOR_CANDIDATES(other, tree, boxes[neighbour]) {
        if (other == neighbour) continue;
        if (++seen == 3) break;
      }
      count += 100 + seen;
    }
    counts[i] = count;
  }

  KERNEL void visit(Bvh tree, GLOBAL const Ray3f* rays, u64 n, GLOBAL u32* visits) {
    const u64 i = global_id(0);
    if (i >= n) return;
    visits[i] = bvh_visits(tree, rays[i]);
    visits[n + i] = bvh_visits(tree, rays[i].origin);
  }

  // A parent that is too small hides a corner of some box; one that is too large adds visits.
  KERNEL void audit(Bvh tree, GLOBAL const Box3f* boxes, u64 n, u32 step, GLOBAL u64* scores) {
    const u64 i = global_id(0);
    if (i >= n) return;
    const Box3f box = boxes[i * step];
    u64 score = bvh_visits(tree, box.low);
    for (u32 end = 0; end < 2; ++end) {
      const Point3f corner = end == 0 ? box.low : box.high;
      BVH_FOR_CANDIDATES(primitive, tree, make_Box3f(corner, corner)) {
        if (primitive == i * step) score += (u64)1 << 40;
      }
    }
    scores[i] = score;
  })";

template <class T>
using Input = bf::Span<const T>;

const bf::Program& user_program() {
  static const bf::Program program{device(), user_source};
  return program;
}

std::vector<Scene> scenes_for_kernels() {
  return {random_triangles(up_to(300)),
          lattice_triangles(up_to(100)),
          lattice_boxes(up_to(300)),
          random_triangles(1),
          {}};
}

struct Visits {
  u32 most_by_a_ray = 0;
  u64 by_rays = 0;
  u64 by_origins = 0;
};

Visits visits_of(bf::Queue& queue, const Bvh& tree, const std::vector<Ray3f>& rays) {
  bf::Buffer<u32> on_device{queue, 2 * rays.size()};
  user_program().kernel<Bvh, Input<Ray3f>, u64, bf::Span<u32>>("visit")(
      queue, rays.size(), tree, bf::to_device(queue, rays), rays.size(), on_device);
  const std::vector<u32> each = bf::to_host(queue, on_device);
  digest(each);
  Visits visits;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    visits.most_by_a_ray = std::max(visits.most_by_a_ray, each[i]);
    visits.by_rays += each[i];
    visits.by_origins += each[rays.size() + i];
  }
  return visits;
}

void append_marks(std::vector<u8>& marks, const Rows& rows, std::size_t primitives) {
  for (std::size_t row = 0; row + 1 < rows.offsets.size(); ++row) {
    const std::size_t start = marks.size();
    marks.resize(start + primitives);
    for (const u32 primitive : rows.row(row)) marks[start + primitive] = 1;
  }
}

TEST_CASE("a kernel's first hit and closest point have the bits of the batched calls") {
  bf::Queue queue{device()};
  const auto nearest = user_program()
                           .kernel<Input<Ray3f>, Bvh, Input<Point3f>, u64, f32, bf::Span<RayHit>,
                                   bf::Span<u8>, bf::Span<ClosestPoint>>("nearest");
  for (const Scene& scene : scenes_for_kernels()) {
    const Bvh tree = tree_of(queue, scene);
    const std::size_t n = up_to(200);
    Probes probes = probes_for(scene, n);
    probes.rays[0].origin.x = probes.points[0].y = no_number;
    const std::vector<RayHit> wanted = first_hits(queue, tree, probes.rays);
    std::vector<u8> flags(n);
    for (std::size_t i = 0; i < n; ++i) flags[i] = wanted[i].primitive == bf::no_primitive ? 0 : 1;
    for (const f32 limit : {endless, scene.extent / 8}) {
      Fenced<RayHit> hits{queue, std::vector<RayHit>(n, {7}), 1};
      Fenced<u8> any{queue, std::vector<u8>(n, 7), 3};
      Fenced<ClosestPoint> closest{queue, std::vector<ClosestPoint>(n, {7}), 1};
      nearest(queue, n, bf::to_device(queue, probes.rays), tree,
              bf::to_device(queue, probes.points), n, limit, hits.span(), any.span(),
              closest.span());
      check_bits(hits.read(), wanted);
      check_bits(any.read(), flags);
      check_bits(closest.read(),
                 closest_points(queue, tree, probes.points, {.max_distance = limit}));
    }
  }
}

TEST_CASE("a kernel takes several trees and sees their sizes and bounds") {
  bf::Queue queue{device()};
  Fenced<u32> counts{queue, {7, 7}, 1};
  Fenced<Box3f> bounds{queue, {everywhere, everywhere}, 1};
  user_program().kernel<Bvh, Bvh, bf::Span<u32>, bf::Span<Box3f>>("describe")(
      queue, 1, Bvh{}, tree_of(queue, cube_mesh()), counts.span(), bounds.span());
  check_result(counts.read(), {0, 12});
  check_result(bounds.read(), {nowhere, {{-1, -1, -1}, {1, 1, 1}}});
}

TEST_CASE("a kernel's loops meet each overlap and candidate and hit once") {
  bf::Queue queue{device()};
  const auto mark = user_program()
                        .kernel<Bvh, Input<Box3f>, Input<Sphere3f>, Input<Ray3f>, u64, bf::Span<u8>,
                                bf::Span<RayHit>>("mark");
  for (const Scene& scene : scenes_for_kernels()) {
    const std::size_t n = up_to(100);
    const Probes probes = probes_for(scene, n);
    std::vector<u8> wanted;
    for (const bool by_boxes : {false, true}) {
      append_marks(wanted, rows_for(probes.boxes, scene, by_boxes), scene.size());
      append_marks(wanted, rows_for(probes.spheres, scene, by_boxes), scene.size());
    }
    const std::vector<Shape> shapes = shapes_of(scene);
    for (const Ray3f& ray : probes.rays) {
      for (const Shape& shape : shapes) wanted.push_back(crossing(ray, shape) ? 1 : 0);
    }
    const Bvh tree = tree_of(queue, scene);
    Fenced<u8> marks{queue, std::vector<u8>(wanted.size())};
    Fenced<RayHit> first{queue, std::vector<RayHit>(n)};
    mark(queue, n, tree, bf::to_device(queue, probes.boxes), bf::to_device(queue, probes.spheres),
         bf::to_device(queue, probes.rays), n, marks.span(), first.span());
    check_result(marks.read(), wanted);
    check_bits(first.read(), first_hits(queue, tree, probes.rays));
  }
}

TEST_CASE("a kernel's loops over a tree nest and obey break and continue") {
  bf::Queue queue{device()};
  const Scene scene = random_boxes(up_to(300));
  const Rows rows = pairs_between(scene, scene);
  std::vector<u32> wanted(scene.size());
  for (std::size_t i = 0; i < scene.size(); ++i) {
    for (const u32 neighbour : rows.row(i)) {
      if (neighbour % 3 != 0)
        wanted[i] += 100 + std::min(3U, static_cast<u32>(rows.row(neighbour).size() - 1));
    }
  }
  bf::Buffer<u32> counts{queue, scene.size()};
  user_program().kernel<Bvh, Input<Box3f>, u64, bf::Span<u32>>("nest")(
      queue, scene.size(), tree_of(queue, scene), bf::to_device(queue, scene.boxes), scene.size(),
      counts);
  check_result(bf::to_host(queue, counts), wanted);
}

TEST_CASE("a Bvh parameter takes only a tree and the name is free without the include") {
  using Sizes = bf::Span<u32>;
  using Bounds = bf::Span<Box3f>;
  CHECK_REFUSED(bf::InvalidArgument, "Bvh",
                user_program().kernel<Bvh, Input<u8>, Sizes, Bounds>("describe"));
  CHECK_REFUSED(bf::InvalidArgument, "Bvh",
                user_program().kernel<u64, Bvh, Sizes, Bounds>("describe"));
  CHECK_REFUSED(bf::InvalidArgument, "Bvh",
                user_program().kernel<Bvh, Bvh, Bvh, Bounds>("describe"));

  const bf::Program own{device(), R"(
    typedef i32 Bvh;
    KERNEL void set(GLOBAL Bvh* out, Bvh value) { out[0] = value; })"};
  CHECK_REFUSED(bf::InvalidArgument, "Bvh", own.kernel<bf::Span<i32>, Bvh>("set"));
  bf::Queue queue{device()};
  Fenced<i32> out{queue, {0}, 3};
  own.kernel<bf::Span<i32>, i32>("set")(queue, bf::Range{1}.in_groups_of(1), out.span(), 5);
  check_result(out.read(), {5});
}

TEST_CASE("one far outlier at most triples the visits in a tight cluster") {
  bf::Queue queue{device()};
  for (const f32 extent : {1.0F, 0x1p-10F}) {
    const Scene unit = random_triangles(up_to(4096));
    const Probes probes = placed(probes_for(unit, 100), extent);
    Scene scene = placed(unit, extent);
    const Visits alone = visits_of(queue, tree_of(queue, scene), probes.rays);
    scene.add({1e6F, 1e6F, 1e6F}, {1e6F, 1e6F + 1, 1e6F}, {1e6F, 1e6F, 1e6F + 1});
    const Bvh tree = tree_of(queue, scene);
    const Visits with_outlier = visits_of(queue, tree, probes.rays);
    INFO("a cluster of extent ", extent);
    CHECK_GT(alone.by_rays, 0);
    CHECK_LE(with_outlier.by_rays, 3 * alone.by_rays);
    CHECK_GT(alone.by_origins, 0);
    CHECK_LE(with_outlier.by_origins, 3 * alone.by_origins);
    check_nodes(queue, tree, scene);
    check_answers(queue, tree, scene, probes);
  }
}

TEST_CASE("[large] tight clusters far apart take at most twice the visits of loose ones") {
  bf::Queue queue{device()};
  const Scene unit = random_triangles(1024);
  const Probes unit_probes = probes_for(unit, 25);
  std::array<Visits, 2> visits;
  for (const bool tight : {false, true}) {
    const f32 extent = tight ? 0x1p-16F : 0x1p-4F;
    Scene scene;
    std::vector<Ray3f> rays;
    // The clusters' triangles alternate, so their order is no help.
    const std::array<Point3f, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, -1, 0.5F}, {0.3F, 0.7F, -1}}};
    for (const Corners& triangle : unit.triangles) {
      for (const Point3f& corner : corners) {
        const auto at = [&](u32 k) {
          return plus(times(unit.vertices[triangle[k]], extent), corner);
        };
        scene.add(at(0), at(1), at(2));
      }
    }
    scene.add({no_number, 0, 0}, {}, {});
    for (const Point3f& corner : corners)
      std::ranges::copy(placed(unit_probes, extent, corner).rays, std::back_inserter(rays));
    const Bvh tree = tree_of(queue, scene);
    check_nodes(queue, tree, scene);
    check_closest(closest_points(queue, tree, placed(unit_probes, extent).points), scene,
                  placed(unit_probes, extent).points);
    visits[tight ? 1 : 0] = visits_of(queue, tree, rays);
  }
  CHECK_LE(visits[1].by_rays, 2 * visits[0].by_rays);
  CHECK_LE(visits[1].by_origins, 2 * visits[0].by_origins);
}

TEST_CASE("[large] tight clusters of very many boxes and copies are split as loose ones are") {
  bf::Queue queue{device()};
  const std::array<Point3f, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, -1, 0.5F}}};
  const Scene unit = random_boxes(47'001);
  const Probes probes = probes_for(unit, 100);
  std::array<Visits, 2> visits;
  for (const bool tight : {false, true}) {
    const f32 extent = tight ? 0x1p-16F : 0x1p-4F;
    Scene scene{.of_boxes = true};
    for (const Box3f& box : unit.boxes) {
      for (const Point3f& corner : corners) {
        scene.boxes.push_back(
            {plus(times(box.low, extent), corner), plus(times(box.high, extent), corner)});
      }
    }
    for (std::size_t i = 7; i < scene.size(); i += 50) scene.boxes[i] = scene.boxes[1];
    for (std::size_t i = 9; i < scene.size(); i += 50) scene.boxes[i] = nowhere;
    const Bvh tree = tree_of(queue, scene);
    check_nodes(queue, tree, scene);
    visits[tight ? 1 : 0] = visits_of(queue, tree, placed(probes, extent).rays);
  }
  CHECK_LE(visits[1].by_rays, 2 * visits[0].by_rays);
  CHECK_LE(visits[1].by_origins, 2 * visits[0].by_origins);
}

TEST_CASE("[strict] rays along an axis that start on box planes hit after few visits") {
  bf::Queue queue{device()};
  const u32 side = max_size() < 8192 ? 8 : 64;
  const Scene scene = flat_mesh(side);
  std::vector<Ray3f> rays;
  for (u32 i = 0; i < 160; ++i) {
    const Point3f origin{static_cast<f32>(i * 7 % (side + 3)) - 1,
                         static_cast<f32>(i * 11 % ((2 * side) + 1)) / 2,
                         static_cast<f32>(i / 4 % 2)};
    rays.push_back({origin, {i % 2 == 0 ? 0.0F : -0.0F, i % 4 < 2 ? 0.0F : -0.0F, -1}});
  }
  const Bvh tree = tree_of(queue, scene);
  check_hits(first_hits(queue, tree, rays), scene, rays);
  // A ray touches four squares at most. One that ignored an axis would open a whole row of them.
  CHECK_LE(visits_of(queue, tree, rays).most_by_a_ray, 4 * std::bit_width(scene.size()));
}

TEST_CASE("[large] every parent is the union of its children through many rebuilds") {
  bf::Queue queue{device()};
  const bool gpu = device().info().kind == bf::DeviceKind::gpu;
  const u32 step = gpu ? 1 : 100;
  constexpr std::size_t size = 1'000'000;
  // Far apart, so that no box left from one build is right for the next.
  const std::array scenes{random_boxes(size, 1), placed(random_boxes(size, 2), 1, {5, 5, 5})};
  const std::array boxes{bf::to_device(queue, scenes[0].boxes),
                         bf::to_device(queue, scenes[1].boxes)};
  const auto audit = user_program().kernel<Bvh, Input<Box3f>, u64, u32, bf::Span<u64>>("audit");
  bf::Buffer<u64> scores{queue, size / step};
  std::array<u64, 2> wanted{};
  Bvh tree;
  for (std::size_t round = 0; round < (gpu ? 200U : 3U); ++round) {
    INFO("rebuild ", round);
    tree.rebuild(queue, boxes[round % 2]);
    audit(queue, scores.size(), tree, boxes[round % 2], scores.size(), step, scores);
    const u64 score = bf::reduce(queue, scores);
    // A walk on the host is too slow for every round.
    if (round < 2) {
      check_nodes(queue, tree, scenes[round]);
      REQUIRE_EQ(score >> 40U, 2 * scores.size());
      wanted[round] = score;
    }
    REQUIRE_EQ(score, wanted[round % 2]);
  }
}

TEST_CASE("a kernel's arithmetic on points and its closest point on one triangle are right") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh.kernel>
    KERNEL void work(Point3f a, Point3f b, Point3f c, GLOBAL const Point3f* points, u64 n,
                     GLOBAL ClosestPoint* closest, GLOBAL Point3f* out) {
      const u64 i = global_id(0);
      if (i < n) closest[i] = closest_point_on_triangle(a, b, c, points[i]);
      if (i != 0) return;
      out[0] = point_add(a, b);
      out[1] = point_subtract(a, b);
      out[2] = point_scale(a, -2.0f);
      out[3] = point_cross(a, b);
      out[4] = make_Point3f(point_dot(a, b), point_length(a), 0.0f);
    })"};
  bf::Queue queue{device()};
  const Point3f a{2, 3, 6};
  const Point3f b{-5, 7, 1};
  const Point3f c{1, -4, -2};
  Scene scene;
  scene.add(a, b, c);
  const std::vector<Point3f> points{{0, 0, 0}, {9, 9, 9}, {-9, 9, 0}, {0, -9, -9}, {-3, 8, 6}, a};
  bf::Buffer<ClosestPoint> closest{queue, points.size()};
  bf::Buffer<Point3f> out{queue, 5};
  program.kernel<Point3f, Point3f, Point3f, bf::Span<const Point3f>, u64, bf::Span<ClosestPoint>,
                 bf::Span<Point3f>>("work")(
      queue, points.size(), a, b, c, bf::to_device(queue, points), points.size(), closest, out);
  check_bits(bf::to_host(queue, out),
             {{-3, 10, 7}, {7, -4, 5}, {-4, -6, -12}, {-39, -32, 29}, {17, 7, 0}});
  check_result(bf::to_host(queue, closest), closest_points(queue, tree_of(queue, scene), points));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
