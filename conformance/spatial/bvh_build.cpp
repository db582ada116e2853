#include "bvh_checks.hpp"
#include "harness/generator.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_build");

void check_finds_nothing(bf::Queue& queue, const Bvh& tree) {
  check_tree(queue, tree, {}, probes_for({}, 3));
  CHECK(tree.bounds(queue) == nowhere);
}

/// The same bytes as another type.
template <class To, class From>
Fenced<To> laid_out(bf::Queue& queue, const std::vector<From>& values, std::size_t offset) {
  std::vector<To> result(values.size() * sizeof(From) / sizeof(To));
  std::ranges::copy(std::as_bytes(std::span{values}),
                    std::as_writable_bytes(std::span{result}).begin());
  return {queue, result, offset};
}

/// `vertices` and `triangles` are those of the scene.
template <class Value>
void check_layout(bf::Queue& queue, const Scene& scene, Fenced<Value> vertices, auto triangles) {
  const Scene other = scrambled(scene);
  const Probes probes = probes_for(scene, 20);
  const Bvh plain = tree_of(queue, scene);
  const Answers wanted = answers_of(queue, plain, probes);
  check_same(answers_of(queue, Bvh{queue, vertices, triangles}, probes), wanted);

  Bvh tree = tree_of(queue, other);
  bf::Buffer<ClosestPoint> closest{queue, scene.vertices.size()};
  bf::closest_point(queue, tree, vertices, closest);
  check_bits(bf::to_host(queue, closest), closest_points(queue, tree, scene.vertices));
  tree.refit(queue, vertices);
  check_same(answers_of(queue, tree, probes), wanted);
}

TEST_CASE("a tree answers as brute force does before and after a refit") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(700));
  const Probes probes = probes_for(scene, up_to(8000) / 40);
  Bvh tree = tree_of(queue, scene);
  check_tree(queue, tree, scene, probes);
  const Scene moved = placed(scene, 0.75F, {0.1F, 0.2F, 0.3F});
  refit(queue, tree, moved);
  check_nodes(queue, tree, moved);
  check_answers(queue, tree, moved, probes);
}

TEST_CASE("trees of very few primitives and ever smaller rebuilds answer as brute force does") {
  bf::Queue queue{device()};
  Bvh reused;
  for (const std::size_t size : sizes({257, 33, 9, 8, 7, 5, 4, 3, 2, 1, 0, 2})) {
    for (const auto make : {random_triangles, random_boxes}) {
      const Scene scene = make(size, size);
      const Probes probes = probes_for(scene, 30);
      check_tree(queue, tree_of(queue, scene), scene, probes);
      rebuild(queue, reused, make(size, size + 1));
      refit(queue, reused, scene);
      check_tree(queue, reused, scene, probes);
    }
  }
}

TEST_CASE("each primitive is in one leaf and each parent is the union of its children") {
  bf::Queue queue{device()};
  for (const std::size_t size :
       sizes({255, 256, 257, 511, 512, 513, 4095, 4096, 4097, 65'535, 65'536, 65'537, 70'001})) {
    INFO(size, " primitives");
    // The lattice has many equal centres, and absent boxes.
    for (const auto make : {random_triangles, lattice_boxes}) {
      const Scene before = make(size, 1);
      const Scene after = make(size, 2);
      Bvh tree = tree_of(queue, before);
      check_nodes(queue, tree, before);
      refit(queue, tree, after);
      check_nodes(queue, tree, after);
    }
  }
}

TEST_CASE("a tree of many tiles answers as brute force does") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(70'001));
  check_answers(queue, tree_of(queue, scene), scene, probes_for(scene, 25));
}

TEST_CASE("a refit gives the bits of a rebuild however far things move") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, random_boxes, lattice_triangles, lattice_boxes}) {
    const Scene before = make(up_to(300), 1);
    const Probes probes = probes_for(before, 200);
    Scene with_gaps = before;
    for (std::size_t i = 0; i < with_gaps.vertices.size(); i += 5)
      with_gaps.vertices[i].y = endless;
    for (std::size_t i = 0; i < with_gaps.boxes.size(); i += 2) with_gaps.boxes[i] = nowhere;
    Bvh tree = tree_of(queue, with_gaps);
    for (const Scene& after : {before, scrambled(before), with_gaps}) {
      refit(queue, tree, after);
      const Bvh rebuilt = tree_of(queue, after);
      check_nodes(queue, tree, after);
      check_same(answers_of(queue, tree, probes), answers_of(queue, rebuilt, probes));
      check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)),
                 fetched(queue, bf::overlapping_pairs(queue, rebuilt)));
    }
  }
}

TEST_CASE("every layout of points and triangles gives the same bits at any offset") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(100));
  std::vector<bf::f32x4> padded;
  padded.reserve(scene.vertices.size());
  for (const Point3f& p : scene.vertices) padded.push_back({p.x, p.y, p.z, no_number});
  check_layout(queue, scene, laid_out<f32>(queue, scene.vertices, 1),
               laid_out<u32>(queue, scene.triangles, 5));
  check_layout(queue, scene, laid_out<Point3f>(queue, scene.vertices, 3),
               laid_out<i32>(queue, scene.triangles, 2));
  check_layout(queue, scene, laid_out<std::array<f32, 3>>(queue, scene.vertices, 2),
               laid_out<std::array<i32, 3>>(queue, scene.triangles, 1));
  check_layout(queue, scene, Fenced{queue, padded, 1}, Fenced{queue, scene.triangles, 3});
}

TEST_CASE("a tree keeps its own copy of the boxes and leaves its bounds on the device") {
  bf::Queue queue{device()};
  const Scene scene = random_boxes(up_to(100));
  Fenced<Box3f> boxes{queue, scene.boxes, 1};
  const Bvh tree{queue, boxes.span()};
  check_bits(boxes.read(), scene.boxes);
  bf::upload(queue, std::vector(scene.size(), everywhere), boxes);
  check_tree(queue, tree, scene, probes_for(scene, 20));
  Fenced<Box3f> bounds{queue, {everywhere}, 1};
  tree.bounds(queue, bounds.span());
  check_result(bounds.read(), {tree.bounds(queue)});
}

TEST_CASE("default and moved-from trees are empty and can be built again") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(20));
  std::array<Bvh, 2> trees;
  check_finds_nothing(queue, trees[0]);
  CHECK_EQ(trees[0].memory_bytes(), 0);
  rebuild(queue, trees[0], scene);
  Bvh taken{std::move(trees[0])};
  check_finds_nothing(queue, trees[0]);
  trees[1] = std::move(taken);
  rebuild(queue, trees[0], random_boxes(3));
  check_nodes(queue, trees[0], random_boxes(3));
  check_tree(queue, trees[1], scene, probes_for(scene, 20));
  trees[0] = std::move(trees[1]);
  check_finds_nothing(queue, trees[1]);
  check_nodes(queue, trees[0], scene);
}

TEST_CASE("a tree may go with work pending and a node outlives the move of its snapshot") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(100));
  const std::vector<Ray3f> rays = probes_for(scene, 30).rays;
  const bf::Buffer<Ray3f> on_device = bf::to_device(queue, rays);
  bf::Buffer<RayHit> hits{queue, rays.size()};
  bf::first_hit(queue, tree_of(queue, scene), on_device, hits);
  bf::BvhSnapshot snapshot = tree_of(queue, scrambled(scene)).snapshot(queue);
  check_hits(bf::to_host(queue, hits), scene, rays);

  const bf::BvhSnapshot::Node root = snapshot.root();
  const bf::BvhSnapshot kept = std::exchange(snapshot, {});
  CHECK(root.box() == tree_of(queue, scene).bounds(queue));
  CHECK_REFUSED(bf::InvalidArgument, "the index is 2", root.child(root.child_count()));
}

TEST_CASE("an index past the last vertex is a fault that names its triangle") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1, 2, 300})) {
    for (const u32 beyond : {static_cast<u32>(3 * size), 0x40000000U, 0xffffffffU}) {
      Scene scene = random_triangles(size);
      scene.triangles.back()[0] = scene.triangles[size / 2][beyond % 3] = beyond;
      const bf::Buffer<Point3f> vertices = bf::to_device(queue, scene.vertices);
      const bf::Buffer<Corners> triangles = bf::to_device(queue, scene.triangles);
      Bvh tree;
      CHECK_FAULT(queue, "past the last vertex", size / 2,
                  tree.rebuild(queue, vertices, triangles));
      check_tree(queue, tree, scene, probes_for(scene, 10));
    }
  }
  const bf::Buffer<u32> one = bf::to_device(queue, std::vector<u32>{0, 0, 0});
  CHECK_FAULT(queue, "past the last vertex", 0, Bvh{queue, bf::Span<Point3f>{}, one});
}

TEST_CASE("a refused rebuild or refit leaves the tree as it was") {
  using Refused = bf::InvalidArgument;
  bf::Queue queue{device()};
  const Scene scene = random_triangles(4);
  const Scene of_boxes = random_boxes(4);
  Bvh mesh = tree_of(queue, scene);
  Bvh crates = tree_of(queue, of_boxes);
  const bf::Buffer<f32> numbers = bf::to_device(queue, std::vector<f32>(39));
  const bf::Buffer<u32> corners = bf::to_device(queue, std::vector<u32>(6));
  bf::Buffer<Box3f> boxes = bf::to_device(queue, std::vector<Box3f>(12));

  CHECK_REFUSED(Refused, "vertex span holds 38 numbers",
                mesh.rebuild(queue, numbers.subspan(1), corners));
  CHECK_REFUSED(Refused, "triangle span holds 5 numbers",
                mesh.rebuild(queue, numbers, corners.subspan(1)));
  CHECK_REFUSED(Refused, "holds 37 numbers", mesh.refit(queue, numbers.subspan(2)));
  CHECK_REFUSED(Refused, "has 13 vertices, but the tree was built from 12",
                mesh.refit(queue, numbers));
  CHECK_REFUSED(Refused, "has 11 vertices", mesh.refit(queue, numbers.subspan(6)));
  CHECK_REFUSED(Refused, "has 12 boxes", mesh.refit(queue, boxes));
  CHECK_REFUSED(Refused, "has 4 boxes", mesh.refit(queue, boxes.subspan(0, 4)));
  CHECK_REFUSED(Refused, "has 4 vertices", crates.refit(queue, numbers.subspan(0, 12)));
  CHECK_REFUSED(Refused, "has 5 boxes", crates.refit(queue, boxes.subspan(0, 5)));
  CHECK_REFUSED(Refused, "bounds", mesh.bounds(queue, boxes.subspan(0, 2)));
  CHECK_REFUSED(Refused, "bounds", mesh.bounds(queue, boxes.subspan(0, 0)));
  check_tree(queue, mesh, scene, probes_for(scene, 10));
  check_tree(queue, crates, of_boxes, probes_for(of_boxes, 10));
}

TEST_CASE("[own scratch] each allocation of a rebuild may fail with the tree kept") {
  bf::Queue queue{device()};
  const Scene before = random_triangles(10);
  const Scene after = random_boxes(up_to(5000) + 20);
  const bf::Buffer<Box3f> boxes = bf::to_device(queue, after.boxes);
  Bvh tree = tree_of(queue, before);
  const std::vector<Point3f> points = probes_for(before, 5).points;
  const bf::Buffer<Point3f> on_device = bf::to_device(queue, points);
  bf::Buffer<ClosestPoint> closest{queue, points.size()};
  queue.finish();
  // Each refusal names the bytes that it lacked; granting those reaches the next allocation.
  for (std::size_t extra = 0; tree.size() != after.size();) {
    try {
      const Squeeze squeeze{extra};
      bf::Queue attempt{device()};
      tree.rebuild(attempt, boxes);
      attempt.finish();
      CHECK_GT(extra, 0);
    } catch (const bf::OutOfMemory& error) {
      const std::string message = error.what();
      extra += std::stoul(message.substr(message.find("allocate ") + 9));
      REQUIRE_EQ(tree.size(), before.size());
      bf::closest_point(queue, tree, on_device, closest);
      check_closest(bf::to_host(queue, closest), before, points);
    }
  }
  check_nodes(queue, tree, after);
}

TEST_CASE("[own scratch] after warm-up no rebuild or refit or query allocates from the driver") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(5000));
  const bf::Buffer<Point3f> vertices = bf::to_device(queue, scene.vertices);
  const bf::Buffer<Corners> triangles = bf::to_device(queue, scene.triangles);
  bf::Buffer<ClosestPoint> closest{queue, scene.size()};
  Bvh tree{queue, vertices, triangles};
  const std::size_t bytes = tree.memory_bytes();
  CHECK_LE(bytes, (124 * scene.size()) + 16);
  const auto step = [&] {
    tree.rebuild(queue, vertices, triangles.subspan(scene.size() / 2));
    CHECK_EQ(tree.memory_bytes(), bytes);
    tree.rebuild(queue, vertices, triangles);
    tree.refit(queue, vertices);
    bf::closest_point(queue, tree, vertices.subspan(0, scene.size()), closest);
    static_cast<void>(bf::overlapping_pairs(queue, tree, {.by_boxes = true}));
  };
  step();
  step();
  const bf::MemoryUsage warm = device().memory_usage();
  step();
  step();
  CHECK_EQ(device().memory_usage().driver_allocations, warm.driver_allocations);
  CHECK_EQ(device().memory_usage().used_bytes, warm.used_bytes);
}

TEST_CASE("a flat mesh answers as brute force does before and after a refit") {
  bf::Queue queue{device()};
  const Scene scene = flat_mesh(6);
  Bvh tree = tree_of(queue, scene);
  check_tree(queue, tree, scene, probes_for(scene, 30));
  const Scene moved = placed(scene, 2, {1, 2, 3});
  refit(queue, tree, moved);
  check_nodes(queue, tree, moved);
  check_answers(queue, tree, moved, probes_for(moved, 30));
}

TEST_CASE("[own scratch] [large] a tree and its scratch keep to their bounds") {
  bf::Queue queue{device()};
  const Scene scene = flat_mesh(513);
  const std::size_t size = scene.size();
  const bf::Buffer<Point3f> vertices = bf::to_device(queue, scene.vertices);
  const bf::Buffer<Corners> triangles = bf::to_device(queue, scene.triangles);
  const bf::Buffer<Ray3f> rays =
      bf::to_device(queue, std::vector<Ray3f>(2 * size, {{0, 0, 1}, {0, 0, 1}}));
  bf::Buffer<RayHit> hits{queue, rays.size()};
  const auto scratch_of = [](const auto& call) {
    device().reset_peak_memory();
    const std::size_t before = device().memory_usage().used_bytes;
    call();
    return device().memory_usage().peak_used_bytes - before;
  };
  const std::size_t without = device().memory_usage().used_bytes;
  Bvh tree{queue, vertices, triangles};
  CHECK_LE(device().memory_usage().used_bytes - without, 128 * size);
  CHECK_LT(scratch_of([&] { tree.rebuild(queue, vertices, triangles); }),
           (32 * size) + (1U << 20U));
  CHECK_LT(scratch_of([&] { bf::first_hit(queue, tree, rays, hits); }),
           (17 * rays.size()) + (1U << 20U));
}

TEST_CASE("[random] a tree that is built again and again answers as brute force does") {
  Bvh tree;
  in_random_rounds([&](bf::Queue& queue, Generator& generator) {
    const auto make =
        generator.one_of({&random_triangles, &random_boxes, &lattice_triangles, &lattice_boxes});
    const std::size_t size = generator.size(600);
    Scene scene = make(size, generator.bits());
    rebuild(queue, tree, scene);
    if (generator.toss()) {
      scene = scrambled(scene);
      refit(queue, tree, scene);
    }
    check_nodes(queue, tree, scene);
    check_answers(queue, tree, scene, probes_for(scene, 20, generator.bits()));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
