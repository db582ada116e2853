// Trees over points, counted spans, and the corners that a kernel fetches.

#include <bifold/graph.hpp>

#include "bvh_checks.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_inputs");

/// The points as boxes, which is how brute force knows them.
Scene scene_of(const std::vector<Point3f>& points) {
  Scene scene{.of_boxes = true};
  for (const Point3f& p : points)
    scene.boxes.push_back(std::isfinite(p.x + p.y + p.z) ? Box3f{p, p} : nowhere);
  return scene;
}

/// With all primitives from `length` on absent.
Scene cut_short(Scene scene, std::size_t length) {
  for (std::size_t i = length; i < scene.boxes.size(); ++i) scene.boxes[i] = nowhere;
  for (std::size_t i = length; i < scene.triangles.size(); ++i) scene.triangles[i][0] = ~0U;
  return scene;
}

template <class Count = u32>
bf::Buffer<Count> count_of(bf::Queue& queue, std::size_t count) {
  return bf::to_device(queue, std::vector{static_cast<Count>(count)});
}

TEST_CASE("a tree over points answers as brute force does before and after a refit") {
  bf::Queue queue{device()};
  Bvh reused = tree_of(queue, random_triangles(50));
  for (const std::size_t size : sizes({600, 257, 3, 2, 1, 0})) {
    std::vector<Point3f> points = probes_for(random_boxes(size), size, 3).points;
    const Probes probes = probes_for(random_boxes(size), 40);
    check_tree(queue, Bvh::of_points(queue, bf::to_device(queue, points)), scene_of(points),
               probes);
    reused.rebuild_points(queue, bf::to_device(queue, points));
    std::ranges::reverse(points);
    for (std::size_t i = 1; i < size; i += 7) points[i] = points[i - 1];
    for (std::size_t i = 2; i < size; i += 9) points[i].z = i % 2 == 0 ? endless : no_number;
    reused.refit(queue, bf::to_device(queue, points));
    check_tree(queue, reused, scene_of(points), probes);
  }
}

TEST_CASE("a tree over points refuses a refit of another size or kind") {
  bf::Queue queue{device()};
  const auto points = bf::to_device(queue, std::vector<Point3f>(4));
  Bvh cloud = Bvh::of_points(queue, points);
  CHECK_REFUSED(bf::InvalidArgument, "has 3 points, but the tree was built from 4 points",
                cloud.refit(queue, points.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "has 4 boxes",
                cloud.refit(queue, bf::to_device(queue, std::vector<Box3f>(4))));
  CHECK_REFUSED(bf::InvalidArgument, "the point span holds 4 numbers",
                cloud.rebuild_points(queue, bf::to_device(queue, std::vector<f32>(4))));
}

TEST_CASE("primitives beyond the length of a counted span are absent") {
  bf::Queue queue{device()};
  const std::size_t size = up_to(300);
  const Scene mesh = random_triangles(size);
  const Scene crates = random_boxes(size);
  const Probes probes = probes_for(mesh, 20);
  const auto vertices = bf::to_device(queue, mesh.vertices);
  const auto triangles = bf::to_device(queue, mesh.triangles);
  const auto boxes = bf::to_device(queue, crates.boxes);
  const Scene cloud = scene_of(mesh.vertices);
  for (const std::size_t length : {std::size_t{0}, std::size_t{1}, size / 3, size}) {
    const auto count = count_of(queue, length);
    const auto wide_count = count_of<u64>(queue, length);
    Bvh tree{queue, vertices, bf::counted(triangles, count)};
    check_tree(queue, tree, cut_short(mesh, length), probes);
    tree.refit(queue, vertices);
    check_nodes(queue, tree, cut_short(mesh, length));
    tree.rebuild(queue, bf::counted(boxes, wide_count));
    check_tree(queue, tree, cut_short(crates, length), probes);
    tree.refit(queue, bf::counted(boxes, count_of(queue, size / 2)));
    check_nodes(queue, tree, cut_short(crates, size / 2));
    tree.rebuild_points(queue, bf::counted(vertices, count));
    check_nodes(queue, tree, cut_short(cloud, length));
  }
}

TEST_CASE("a count of packed indices counts indices and a count that is wrong is a fault") {
  bf::Queue queue{device()};
  const Scene mesh = random_triangles(10);
  const auto vertices = bf::to_device(queue, mesh.vertices);
  std::vector<u32> packed;
  for (const Corners& each : mesh.triangles) packed.insert(packed.end(), each.begin(), each.end());
  const auto indices = bf::to_device(queue, packed);
  const auto twelve = count_of(queue, 12);
  Bvh tree{queue, vertices, bf::counted(indices, twelve)};
  check_nodes(queue, tree, cut_short(mesh, 4));
  CHECK_FAULT(queue, "past the last vertex", 4,
              tree.rebuild(queue, bf::counted(vertices, twelve), indices));
  check_nodes(queue, tree, cut_short(mesh, 4));
  tree.rebuild_points(queue, bf::counted(vertices, count_of(queue, 31)));
  CHECK_REFUSED(bf::KernelFault, "Bvh::rebuild_points", queue.finish());
  check_nodes(queue, tree, scene_of(mesh.vertices));
}

TEST_CASE("counted queries leave the rest of the results alone and the rest of the rows empty") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(100));
  const Bvh tree = tree_of(queue, scene);
  // The larger batch is sorted.
  for (const std::size_t capacity : sizes({50, 17'000})) {
    const std::size_t length = (capacity / 2) + 1;
    const auto count = count_of(queue, length);
    Probes probes = probes_for(scene, capacity);
    const auto rays = bf::to_device(queue, probes.rays);
    const auto points = bf::to_device(queue, probes.points);
    const auto spheres = bf::to_device(queue, probes.spheres);
    probes.rays.resize(length);
    probes.points.resize(length);
    probes.spheres.resize(length);
    probes.boxes.clear();
    Answers wanted = answers_of(queue, tree, probes);
    wanted.hits.resize(capacity, {7});
    wanted.closest.resize(capacity, {7});
    wanted.in_spheres.offsets.resize(capacity + 1, wanted.in_spheres.indices.size());

    for (const bool counts_results : {false, true}) {
      Fenced<RayHit> hits{queue, std::vector<RayHit>(capacity, {7})};
      Fenced<ClosestPoint> closest{queue, std::vector<ClosestPoint>(capacity, {7})};
      if (counts_results) {
        bf::first_hit(queue, tree, rays, bf::counted(hits.span(), count));
        bf::closest_point(queue, tree, points, bf::counted(closest.span(), count));
      } else {
        bf::first_hit(queue, tree, bf::counted(rays, count), hits.span());
        bf::closest_point(queue, tree, bf::counted(points, count), closest.span());
      }
      check_bits(hits.read(), wanted.hits);
      check_bits(closest.read(), wanted.closest);
    }
    check_rows(fetched(queue, bf::overlaps(queue, tree, bf::counted(spheres, count))),
               wanted.in_spheres);
  }
}

TEST_CASE("a replayed build reads its count anew") {
  bf::Queue queue{device()};
  const Scene crates = random_boxes(up_to(300));
  const auto boxes = bf::to_device(queue, crates.boxes);
  auto count = count_of(queue, 1);
  Bvh tree;
  const bf::Graph build =
      bf::capture(queue, [&] { tree.rebuild(queue, bf::counted(boxes, count)); });
  for (const std::size_t length : {crates.size() / 2, std::size_t{3}}) {
    bf::fill(queue, count, static_cast<u32>(length));
    build.replay(queue);
    check_nodes(queue, tree, cut_short(crates, length));
  }
}

TEST_CASE("a kernel fetches each primitive's corners and NaN for one that is not there") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh_corners.kernel>
    KERNEL void fetch(Bvh tree, GLOBAL Point3f* out, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      const Corners3f corners = bvh_corners(tree, i + 1 == n ? NO_PRIMITIVE : (u32)i);
      out[3 * i] = corners.a;
      out[3 * i + 1] = corners.b;
      out[3 * i + 2] = corners.c;
    })"};
  bf::Queue queue{device()};
  const auto check_corners = [&](const Bvh& tree, std::vector<Point3f> wanted) {
    const std::size_t n = tree.size() + 2;
    wanted.resize(3 * n, {no_number, no_number, no_number});
    bf::Buffer<Point3f> out{queue, 3 * n};
    program.kernel<Bvh, bf::Span<Point3f>, u64>("fetch")(queue, n, tree, out, n);
    const auto numbers = [](const std::vector<Point3f>& points) {
      std::vector<f32> all;
      for (const Point3f& p : points) all.insert(all.end(), {p.x, p.y, p.z});
      return all;
    };
    check_result(numbers(bf::to_host(queue, out)), numbers(wanted));
  };

  const Scene mesh = random_triangles(up_to(700));
  Bvh tree = tree_of(queue, scrambled(mesh));
  refit(queue, tree, mesh);
  std::vector<Point3f> wanted;
  for (const Corners& each : mesh.triangles) {
    for (const u32 vertex : each) wanted.push_back(mesh.vertices[vertex]);
  }
  check_corners(tree, wanted);

  const Scene crates = cut_short(random_boxes(40), 39);
  wanted.clear();
  for (const Box3f& box : std::span{crates.boxes}.first(39))
    wanted.insert(wanted.end(), {box.low, box.high, box.low});
  check_corners(tree_of(queue, crates), wanted);

  wanted.clear();
  for (const Point3f& p : mesh.vertices) wanted.insert(wanted.end(), 3, p);
  check_corners(Bvh::of_points(queue, bf::to_device(queue, mesh.vertices)), wanted);
  check_corners(Bvh{}, {});
}

TEST_CASE("the include of a float tree leaves the newer names free") {
  CHECK(result_of(bf::Program{device(), R"(
    #include <bifold/bvh.kernel>
    typedef i32 Bvh3d, RayHit3d, ClosestPoint3d, Corners3f, Tree;
    DEVICE Bvh3d bvh_corners(Corners3f x) { return x + 1; }
    KERNEL void set(GLOBAL i32* out) { *out = bvh_corners(6); })"}) == 7);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
