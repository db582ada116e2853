#include "bvh_checks.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_queries");

void check_scene(bf::Queue& queue, const Scene& scene, const Probes& probes) {
  check_tree(queue, tree_of(queue, scene), scene, probes);
}

std::size_t misses(const std::vector<RayHit>& hits) {
  return static_cast<std::size_t>(std::ranges::count(hits, bf::no_primitive, &RayHit::primitive));
}

/// Through each vertex, and through the midpoint and a third of each edge.
std::vector<Ray3f> rays_at_seams(const Scene& scene, Point3f origin) {
  std::vector<Ray3f> rays;
  for (const Corners& corners : scene.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3f from = scene.vertices[corners[i]];
      const Point3f along = minus(scene.vertices[corners[(i + 1) % 3]], from);
      for (const f32 share : {0.0F, 0.5F, 1 / 3.0F})
        rays.push_back({origin, minus(plus(from, times(along, share)), origin)});
    }
  }
  return rays;
}

TEST_CASE("queries in general position agree with brute force near the origin and far from it") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, random_boxes}) {
    const Scene scene = make(up_to(600), 3);
    const Probes probes = probes_for(scene, up_to(400));
    for (const Point3f shift : {Point3f{}, Point3f{-100, 30, 70}})
      check_scene(queue, placed(scene, 1, shift), placed(probes, 1, shift));
  }
}

TEST_CASE("[strict] queries on a lattice are exact and ties go to the lower primitive") {
  bf::Queue queue{device()};
  for (const Scene& scene :
       {lattice_triangles(up_to(400)), lattice_boxes(up_to(400)), flat_mesh(6), cube_mesh()})
    check_scene(queue, scene, probes_for(scene, up_to(1000)));
}

TEST_CASE("of several copies of a triangle the first is the one found") {
  bf::Queue queue{device()};
  const Scene once = random_triangles(up_to(200));
  Scene thrice = once;
  for (int copy = 0; copy < 2; ++copy)
    thrice.triangles.insert(thrice.triangles.end(), once.triangles.rbegin(), once.triangles.rend());
  const Probes probes = probes_for(once, up_to(300));
  const Answers got = answers_of(queue, tree_of(queue, thrice), probes);
  const Answers wanted = answers_of(queue, tree_of(queue, once), probes);
  check_bits(got.hits, wanted.hits);
  check_bits(got.closest, wanted.closest);
}

TEST_CASE("a ray's range includes the t that it was given and nothing beyond") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, random_boxes}) {
    const Scene scene = make(up_to(300), 4);
    const Bvh tree = tree_of(queue, scene);
    const std::vector<Ray3f> rays = probes_for(scene, up_to(500)).rays;
    const std::vector<RayHit> hits = first_hits(queue, tree, rays);
    std::vector<Ray3f> only_there = rays;
    std::vector<Ray3f> short_of_it = rays;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (hits[i].primitive == bf::no_primitive) continue;
      only_there[i].t_min = only_there[i].t_max = hits[i].t;
      short_of_it[i].t_max = std::nextafter(hits[i].t, -1.0F);
    }
    check_bits(first_hits(queue, tree, only_there), hits);
    CHECK_EQ(misses(first_hits(queue, tree, short_of_it)), rays.size());
  }
}

TEST_CASE("[strict] max_distance includes the distance that was given and nothing beyond") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, lattice_boxes}) {
    const Scene scene = make(up_to(300), 5);
    const Bvh tree = tree_of(queue, scene);
    const std::vector<Point3f> points = probes_for(scene, up_to(100)).points;
    const std::vector<ClosestPoint> unlimited = closest_points(queue, tree, points);
    check_closest(unlimited, scene, points);
    std::vector<f32> limits{0, std::numeric_limits<f32>::max()};
    for (std::size_t i = 0; i < points.size(); i += 4)
      limits.insert(limits.end(),
                    {unlimited[i].distance, std::nextafter(unlimited[i].distance, 0.0F)});
    for (const f32 limit : limits) {
      INFO("max_distance ", limit);
      std::vector<ClosestPoint> wanted = unlimited;
      std::ranges::replace_if(
          wanted, [&](const ClosestPoint& each) { return each.distance > limit; }, ClosestPoint{});
      check_bits(closest_points(queue, tree, points, {.max_distance = limit}), wanted);
    }
  }
}

TEST_CASE("no ray from inside a cube slips through a vertex or an edge or a diagonal") {
  bf::Queue queue{device()};
  const Scene cube = cube_mesh();
  for (const RayHit& hit : first_hits(queue, tree_of(queue, cube), rays_at_seams(cube, {})))
    CHECK_LE(std::abs(hit.t - 1), 0x1p-22F);

  // Bent and moved, so that every step rounds.
  const std::vector<Point3f> noise = random_triangles(up_to(40) * 3).vertices;
  for (std::size_t first = 0; first < noise.size(); first += 9) {
    Scene bent = cube;
    for (std::size_t i = 0; i < 8; ++i)
      bent.vertices[i] = plus(cube.vertices[i], times(noise[first + i], 0.3F));
    const Point3f center = times(noise[first + 8], static_cast<f32>(first));
    bent = placed(bent, 1, center);
    CHECK_EQ(misses(first_hits(queue, tree_of(queue, bent), rays_at_seams(bent, center))), 0);
  }
}

TEST_CASE("[strict] a scene scaled by a power of two gives the same hits") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, random_boxes, lattice_triangles}) {
    const Scene scene = make(up_to(300), 6);
    const Probes probes = probes_for(scene, up_to(200));
    const Bvh unscaled = tree_of(queue, scene);
    for (const f32 factor : {0x1p14F, 0x1p-14F}) {
      INFO("scaled by ", factor);
      const Bvh tree = tree_of(queue, placed(scene, factor));
      Answers wanted = answers_of(queue, unscaled, probes);
      for (ClosestPoint& each : wanted.closest) {
        each.distance *= factor;
        each.point = times(each.point, factor);
      }
      check_same(answers_of(queue, tree, placed(probes, factor)), wanted);
      check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)), pairs_within(scene));

      std::vector<Ray3f> rays = probes.rays;
      for (Ray3f& ray : rays)
        ray = {times(ray.origin, factor), ray.direction, ray.t_min * factor, ray.t_max * factor};
      for (RayHit& hit : wanted.hits) hit.t *= factor;
      check_bits(first_hits(queue, tree, rays), wanted.hits);
    }
  }
}

TEST_CASE("[strict] triangles with no area are hit only on themselves and hide no others") {
  bf::Queue queue{device()};
  Scene scene{.exact = Exact::rays, .extent = 10};
  for (const Box3f& box : lattice_boxes(up_to(100)).boxes) {
    scene.add(box.low, box.low, box.low);
    scene.add(box.low, box.high, box.high);
    scene.add(box.low, plus(box.high, minus(box.high, box.low)), box.high);
  }
  // Aimed at them from places where the arithmetic rounds.
  std::vector<Ray3f> rays = rays_at_seams(scene, {-1.3F, 20.7F, 3.1F});
  rays.resize(up_to(rays.size()));
  const std::vector<RayHit> hits = first_hits(queue, tree_of(queue, scene), rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (hits[i] == RayHit{}) continue;
    const auto corner = [&](std::size_t k) {
      return scene.vertices[scene.triangles[hits[i].primitive][k]];
    };
    const Point3f on_it = plus(times(corner(0), 1 - hits[i].u - hits[i].v),
                               plus(times(corner(1), hits[i].u), times(corner(2), hits[i].v)));
    const Point3f gap = minus(plus(rays[i].origin, times(rays[i].direction, hits[i].t)), on_it);
    CHECK_LT(std::abs(gap.x) + std::abs(gap.y) + std::abs(gap.z), 1e-4F);
  }

  scene.add({-64, -64, -4}, {192, -64, -4}, {-64, 192, -4});
  check_scene(queue, scene, probes_for(scene, up_to(200)));
}

TEST_CASE("[strict] no ray slips through a seam that a triangle with no area closes") {
  bf::Queue queue{device()};
  const Scene closed{
      .vertices = {{0, 0, 0}, {4, 4, 0}, {4, 0, 4}, {0, 4, 4}, {2, 2, 0}},
      .triangles = {{0, 4, 2}, {4, 1, 2}, {0, 1, 4}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  std::vector<Ray3f> rays;
  for (const Point3f& noise : random_triangles((up_to(3000) / 3) + 1).vertices) {
    const Point3f inside = plus({1.8F, 1.8F, 1.8F}, times(noise, 0.4F));
    const f32 along = 0.5F + (2.5F * noise.x * noise.y);
    rays.push_back({inside, minus({along, along, 0}, inside)});
  }
  CHECK_EQ(misses(first_hits(queue, tree_of(queue, closed), rays)), 0);
}

TEST_CASE("[strict] the same triangles overlap when the scene is scaled by 2^50 or 2^-50") {
  bf::Queue queue{device()};
  const Scene scene = lattice_triangles(up_to(100));
  const Probes probes = probes_for(scene, up_to(100));
  for (const f32 factor : {0x1p50F, 0x1p-50F}) {
    const Bvh tree = tree_of(queue, placed(scene, factor));
    check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)), pairs_within(scene));
    check_rows(fetched(queue, bf::overlaps(queue, tree,
                                           bf::to_device(queue, placed(probes, factor).boxes))),
               rows_for(probes.boxes, scene));
  }
}

TEST_CASE("the closest point on a sliver is as accurate as on any triangle") {
  bf::Queue queue{device()};
  for (const f32 width : {1e-2F, 1e-4F, 1e-6F, 0.0F}) {
    INFO("slivers of width ", width);
    Scene scene = random_triangles(up_to(60));
    std::vector<Point3f> points = probes_for(scene, up_to(60)).points;
    for (std::size_t i = 0; i < scene.vertices.size(); i += 3) {
      const std::span corner = std::span{scene.vertices}.subspan(i, 3);
      const f32 share = i % 2 == 0 ? 0.4F : 1.0F;
      const Point3f on_edge = plus(corner[0], times(minus(corner[1], corner[0]), share));
      corner[2] = plus(on_edge, times(minus(corner[2], on_edge), width));
      points.push_back(times(plus(plus(corner[0], corner[1]), corner[2]), 1 / 3.0F));
      points.push_back(plus(points.back(), {1e-3F, -2e-3F, 1e-3F}));
    }
    check_closest(closest_points(queue, tree_of(queue, scene), points), scene, points);
  }
}

TEST_CASE("absent primitives are never found and hide no others") {
  bf::Queue queue{device()};
  for (const std::size_t every : {1U, 3U}) {
    Scene mesh = random_triangles(up_to(300));
    Scene crates = random_boxes(mesh.size());
    for (std::size_t i = 0; i < mesh.size(); i += every) {
      const auto axis = std::array{&Point3f::x, &Point3f::y, &Point3f::z}[i / 9 % 3];
      mesh.vertices[(3 * i) + (i / 27 % 3)].*axis =
          std::array{no_number, endless, -endless}[i / 3 % 3];
      if (i % 2 == 0) {
        crates.boxes[i].low.*axis = std::array{no_number, endless, 3.0F}[i / 3 % 3];
      } else {
        crates.boxes[i].high.*axis = std::array{no_number, -endless, -1.0F}[i / 3 % 3];
      }
    }
    Probes probes = probes_for(mesh, 50);
    probes.boxes.push_back(everywhere);
    probes.spheres.push_back({{}, endless});
    check_scene(queue, mesh, probes);
    check_scene(queue, crates, probes);
  }
}

TEST_CASE("[strict] a box may reach to infinity") {
  bf::Queue queue{device()};
  Scene scene = lattice_boxes(up_to(40));
  scene.boxes.push_back({everywhere.low, {endless, endless, 0}});
  scene.boxes.push_back({{3, -endless, 3}, {4, endless, 3}});
  scene.boxes.push_back({{5, 5, 5}, everywhere.high});
  const Bvh tree = tree_of(queue, scene);
  check_answers(queue, tree, scene, probes_for(scene, up_to(200)));
  check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)), pairs_within(scene));
}

TEST_CASE("a query that is empty or not finite finds nothing") {
  bf::Queue queue{device()};
  Probes probes{.rays = {{{}, {0, -0.0F, 0}}, {{}, {1, 0, 0}, 2, 1}, {{}, {1, 0, 0}, -3, -1}},
                .boxes = {nowhere, {{-2, 1, -2}, {2, 0.5F, 2}}, {{-2, -2, no_number}, {2, 2, 2}}},
                .spheres = {{{1, 0, 0}, -1}, {{1, 0, 0}, no_number}, {{1, no_number, 0}, 9}}};
  for (const f32 bad : {no_number, endless, -endless}) {
    for (const Point3f point : {Point3f{bad, 0, 0}, Point3f{1, bad, 0}, Point3f{0, 1, bad}}) {
      probes.rays.insert(probes.rays.end(), {{point, {-1, 1, -1}}, {{}, point}});
      probes.points.push_back(point);
    }
  }
  const Answers nothing{std::vector<RayHit>(probes.rays.size()),
                        std::vector<ClosestPoint>(probes.points.size()),
                        {.offsets = {0, 0, 0, 0}},
                        {.offsets = {0, 0, 0, 0}}};
  const Scene solid{.boxes = {{{-1, -1, -1}, {1, 1, 1}}}, .of_boxes = true};
  for (const Scene& scene : {cube_mesh(), solid}) {
    check_same(answers_of(queue, tree_of(queue, scene), probes), nothing);
    check_same(answers_of(queue, tree_of(queue, scene), {}), {});
  }
}

TEST_CASE("[strict] points at every power of two along each axis are all found") {
  bf::Queue queue{device()};
  Scene scene{.of_boxes = true, .exact = Exact::rays};
  Probes probes{.boxes = {everywhere}};
  // Down to where squares would underflow.
  for (int power = 0; power >= -60 && scene.size() < max_size(); --power) {
    const f32 x = std::ldexp(1.0F, power);
    for (const Point3f point : {Point3f{x, 0, 0}, Point3f{0, x, 0}, Point3f{0, 0, x}, Point3f{}}) {
      scene.boxes.insert(scene.boxes.end(), 3, {point, point});
      probes.rays.push_back({times(point, 0.75F), times(point, -1)});
      probes.points.push_back(times(point, 1.25F));
    }
    probes.boxes.push_back({{}, {x, x, x}});
    probes.spheres.push_back({{}, x});
  }
  check_scene(queue, scene, probes);
}

TEST_CASE(
    "[large] rays that must put off a node at every level of a deep tree find the first hit") {
  bf::Queue queue{device()};
  // Each triangle has its corners anywhere in the cube, so a ray meets nearly every node.
  const std::vector<Point3f> corners = probes_for({}, 120'000).points;
  Scene scene;
  for (std::size_t i = 0; i < corners.size(); i += 3)
    scene.add(corners[i], corners[i + 1], corners[i + 2]);
  const std::vector<Ray3f> rays = probes_for(scene, 70, 8).rays;
  check_hits(first_hits(queue, tree_of(queue, scene), rays), scene, rays);
}

TEST_CASE("enough queries to be sorted give the bits of coherent ones") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(40));
  const Bvh tree = tree_of(queue, scene);
  for (const std::size_t count : sizes({100, 16'384, 17'001})) {
    Probes probes = probes_for(scene, count);
    probes.rays[1].origin.x = probes.points[2].y = probes.spheres[3].center.z = no_number;
    probes.rays[4].direction = {};
    probes.points[5].x = endless;
    probes.boxes[6] = everywhere;
    probes.boxes[7] = nowhere;
    check_same(answers_of(queue, tree, probes), answers_of(queue, tree, probes, true));
  }
}

TEST_CASE("a refused query writes nothing") {
  using Refused = bf::InvalidArgument;
  bf::Queue queue{device()};
  const Bvh tree = tree_of(queue, cube_mesh());
  const Probes probes = probes_for(cube_mesh(), 4);
  const bf::Buffer<Ray3f> rays = bf::to_device(queue, probes.rays);
  const bf::Buffer<Point3f> points = bf::to_device(queue, probes.points);
  const bf::Buffer<f32> numbers = bf::to_device(queue, std::vector<f32>(16));
  Fenced<RayHit> hits{queue, std::vector<RayHit>(5, {7})};
  Fenced<u8> flags{queue, {7, 7, 7}};
  Fenced<ClosestPoint> closest{queue, std::vector<ClosestPoint>(5, {7})};
  const bf::Span<ClosestPoint> four = closest.span().subspan(1);

  CHECK_REFUSED(Refused, "first_hit", bf::first_hit(queue, tree, rays, hits.span()));
  CHECK_REFUSED(Refused, "any_hit", bf::any_hit(queue, tree, rays, flags.span()));
  CHECK_REFUSED(Refused, "closest_point", bf::closest_point(queue, tree, points, closest.span()));
  CHECK_REFUSED(Refused, "holds 16 numbers",
                bf::closest_point(queue, tree, numbers, closest.span()));
  for (const f32 limit : {-1.0F, no_number}) {
    CHECK_REFUSED(Refused, "max_distance",
                  bf::closest_point(queue, tree, points, four, {.max_distance = limit}));
  }
  check_bits(hits.read(), std::vector<RayHit>(5, {7}));
  check_bits(flags.read(), {7, 7, 7});
  check_bits(closest.read(), std::vector<ClosestPoint>(5, {7}));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
