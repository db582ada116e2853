#include "bvh_checks.hpp"

namespace conformance::bvh {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_overlaps");

/// `call(offsets, indices)` is a form that takes a capacity.
void check_capacities(bf::Queue& queue, const Rows& wanted, const auto& call) {
  const std::size_t needed = wanted.indices.size();
  for (const std::size_t capacity : {needed + 9, needed, needed - 1, std::size_t{0}}) {
    if (capacity > needed + 9) continue;
    INFO("room for ", capacity, " of ", needed);
    Fenced<u64> offsets{queue, std::vector<u64>(wanted.offsets.size(), 7), 1};
    Fenced<u32> indices{queue, std::vector<u32>(capacity, 7), 3};
    call(offsets.span(), indices.span());
    if (capacity < needed) CHECK_REFUSED(bf::KernelFault, "no room", queue.finish());
    check_result(offsets.read(), wanted.offsets);
    std::vector<u32> got = indices.read();
    if (capacity < needed) continue;
    got.resize(needed);
    check_result(got, wanted.indices);
  }
}

Scene coincident_boxes(std::size_t count) {
  return {.boxes = std::vector<Box3f>(count, {{1, 2, 3}, {2, 4, 6}}),
          .of_boxes = true,
          .exact = Exact::rays_and_distances,
          .extent = 6};
}

TEST_CASE("by_boxes lets each triangle stand for its bounding box") {
  bf::Queue queue{device()};
  for (const auto make : {random_triangles, lattice_triangles, lattice_boxes}) {
    const Scene scene = make(up_to(300), 8);
    const Probes probes = probes_for(scene, up_to(200));
    const Bvh tree = tree_of(queue, scene);
    const bf::OverlapOptions options{.by_boxes = true};
    check_rows(
        fetched(queue, bf::overlaps(queue, tree, bf::to_device(queue, probes.boxes), options)),
        rows_for(probes.boxes, scene, true));
    check_rows(
        fetched(queue, bf::overlaps(queue, tree, bf::to_device(queue, probes.spheres), options)),
        rows_for(probes.spheres, scene, true));
    check_rows(fetched(queue, bf::overlapping_pairs(queue, tree, options)),
               pairs_within(scene, true));
  }
}

TEST_CASE("pairs between two trees of any kinds and sizes agree with brute force") {
  bf::Queue queue{device()};
  const std::vector<std::vector<Scene>> families{
      {random_triangles(up_to(300)), random_boxes(up_to(130), 2), random_triangles(1, 3), {}},
      {lattice_triangles(up_to(300)), lattice_boxes(up_to(100), 2), flat_mesh(5)}};
  for (const std::vector<Scene>& scenes : families) {
    for (const Scene& first : scenes) {
      const Bvh rows = tree_of(queue, first);
      for (const Scene& second : scenes) {
        const Bvh other = tree_of(queue, second);
        for (const bool by_boxes : {false, true}) {
          INFO(first.size(), " against ", second.size(), ", by_boxes ", by_boxes);
          check_rows(
              fetched(queue, bf::overlapping_pairs(queue, rows, &first == &second ? rows : other,
                                                   {.by_boxes = by_boxes})),
              pairs_between(first, second, by_boxes));
        }
      }
    }
  }
}

TEST_CASE("[strict] a sphere reaches a triangle at just the distance that closest_point gives") {
  bf::Queue queue{device()};
  const Scene scene = random_triangles(up_to(100));
  const bf::Bvh tree = tree_of(queue, scene);
  const std::vector<Point3f> centers = probes_for(scene, up_to(1000)).points;
  bf::Buffer<bf::ClosestPoint> results{queue, centers.size()};
  bf::closest_point(queue, tree, bf::to_device(queue, centers), results);
  const std::vector<bf::ClosestPoint> nearest = bf::to_host(queue, results);
  std::vector<Sphere3f> spheres;
  for (std::size_t i = 0; i < centers.size(); ++i) {
    spheres.push_back({centers[i], nearest[i].distance});
    spheres.push_back({centers[i], std::nextafter(nearest[i].distance, -1.0F)});
  }
  const Rows rows = fetched(queue, bf::overlaps(queue, tree, bf::to_device(queue, spheres)));
  for (std::size_t i = 0; i < centers.size(); ++i) {
    CHECK(std::ranges::binary_search(rows.row(2 * i), nearest[i].primitive));
    CHECK(rows.row((2 * i) + 1).empty());
  }
}

TEST_CASE("triangles that share a vertex overlap wherever they lie") {
  bf::Queue queue{device()};
  Scene scene = flat_mesh(max_size() < 288 ? 3 : 12);
  const Rows neighbours = pairs_within(scene);
  const std::vector<Point3f> noise = random_triangles(scene.vertices.size()).vertices;
  // Bent or tilted, too little for any others to meet.
  for (const f32 roughness : {0.1F, 0.0F}) {
    Scene bent = scene;
    for (std::size_t i = 0; i < bent.vertices.size(); ++i) {
      const Point3f p = scene.vertices[i];
      bent.vertices[i] = plus(
          {(0.7F * p.x) + (0.1F * p.y), (0.9F * p.y) - (0.3F * p.x), (0.3F * p.x) + (0.7F * p.y)},
          times(noise[i], roughness));
    }
    check_rows(fetched(queue, bf::overlapping_pairs(queue, tree_of(queue, bent))), neighbours);
  }
}

TEST_CASE("overlaps that do not fit are a fault that leaves the offsets right") {
  using Offsets = const bf::Span<u64>&;
  using Indices = const bf::Span<u32>&;
  bf::Queue queue{device()};
  const Scene other = random_boxes(up_to(50), 2);
  const Bvh second = tree_of(queue, other);
  for (const std::size_t size : {up_to(100), std::size_t{0}}) {
    const Scene scene = random_triangles(size);
    const Bvh tree = tree_of(queue, scene);
    const Probes probes = probes_for(scene, size / 2);
    const bf::Buffer<Box3f> boxes = bf::to_device(queue, probes.boxes);
    const bf::Buffer<Sphere3f> spheres = bf::to_device(queue, probes.spheres);
    for (const bool by_boxes : {false, true}) {
      const bf::OverlapOptions options{.by_boxes = by_boxes};
      check_capacities(queue, rows_for(probes.boxes, scene, by_boxes), [&](Offsets o, Indices i) {
        bf::overlaps(queue, tree, boxes, o, i, options);
      });
      check_capacities(queue, rows_for(probes.spheres, scene, by_boxes), [&](Offsets o, Indices i) {
        bf::overlaps(queue, tree, spheres, o, i, options);
      });
      check_capacities(queue, pairs_within(scene, by_boxes), [&](Offsets o, Indices i) {
        bf::overlapping_pairs(queue, tree, o, i, options);
      });
      check_capacities(queue, pairs_between(scene, other, by_boxes), [&](Offsets o, Indices i) {
        bf::overlapping_pairs(queue, tree, second, o, i, options);
      });
    }
  }
}

TEST_CASE("100 coincident boxes with room for 10 pairs report that 4950 are needed") {
  bf::Queue queue{device()};
  const Bvh tree = tree_of(queue, coincident_boxes(100));
  Fenced<u64> offsets{queue, std::vector<u64>(101)};
  Fenced<u32> indices{queue, std::vector<u32>(10)};
  bf::overlapping_pairs(queue, tree, offsets.span(), indices.span());
  CHECK_REFUSED(bf::KernelFault, "overlapping_pairs", queue.finish());
  CHECK_EQ(offsets.read().back(), 4950);
  static_cast<void>(indices.read());
  check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)),
             pairs_within(coincident_boxes(100)));
}

TEST_CASE("[strict] each of 4096 identical boxes is found once") {
  bf::Queue queue{device()};
  const Scene scene = coincident_boxes(up_to(4096));
  const Bvh tree = tree_of(queue, scene);
  Probes probes = probes_for(scene, 40);
  probes.boxes.push_back(scene.boxes.front());
  probes.spheres.push_back({{1, 2, 3}, 0});
  probes.rays.push_back({{}, {1, 2, 4}});
  check_nodes(queue, tree, scene);
  check_answers(queue, tree, scene, probes);
}

TEST_CASE("rows of every length come in ascending order") {
  bf::Queue queue{device()};
  Scene scene{.of_boxes = true};
  std::vector<Box3f> queries;
  for (std::size_t i = 0; i < up_to(5000); ++i) {
    const auto x = static_cast<f32>(i);
    scene.boxes.push_back({{x, 0, 0}, {x, 1, 1}});
    if (i < 70 || std::has_single_bit(i) || std::has_single_bit(i + 1) || i % 1001 == 0)
      queries.push_back({{}, {x, 0, 0}});
  }
  scene = scrambled(scene);
  check_rows(
      fetched(queue, bf::overlaps(queue, tree_of(queue, scene), bf::to_device(queue, queries))),
      rows_for(queries, scene));
}

TEST_CASE("pairs in a tree large enough for sorted queries are those of its boxes as queries") {
  bf::Queue queue{device()};
  const Scene scene = random_boxes(up_to(17'001));
  const Scene few = random_triangles(up_to(30));
  const Bvh tree = tree_of(queue, scene);
  const Rows all = fetched(queue, bf::overlaps(queue, tree, bf::to_device(queue, scene.boxes)));
  Rows later;
  for (std::size_t row = 0; row < scene.size(); ++row) {
    std::ranges::copy_if(all.row(row), std::back_inserter(later.indices),
                         [row](u32 i) { return i > row; });
    later.offsets.push_back(later.indices.size());
  }
  for (const bool coherent : {false, true}) {
    check_rows(fetched(queue, bf::overlapping_pairs(queue, tree, {.coherent = coherent})), later);
    check_rows(fetched(queue, bf::overlapping_pairs(queue, tree, tree_of(queue, few),
                                                    {.coherent = coherent})),
               pairs_between(scene, few));
  }
}

TEST_CASE("[huge] 2^32 overlaps are counted but refused by the form that waits") {
  bf::Queue queue{device()};
  const Bvh tree = tree_of(queue, coincident_boxes(1U << 16U));
  CHECK_REFUSED(bf::InvalidArgument, "4294967296", bf::overlapping_pairs(queue, tree, tree));
  bf::Buffer<u64> offsets{queue, tree.size() + 1};
  bf::Buffer<u32> indices{queue, 10};
  bf::overlapping_pairs(queue, tree, tree, offsets, indices);
  CHECK_REFUSED(bf::KernelFault, "overlapping_pairs", queue.finish());
  check_bits(bf::to_host(queue, offsets.subspan(tree.size())), {u64{1} << 32U});
}

TEST_CASE("offsets of the wrong size are refused and nothing is written") {
  using Refused = bf::InvalidArgument;
  bf::Queue queue{device()};
  const Bvh three = tree_of(queue, coincident_boxes(3));
  const Bvh two = tree_of(queue, coincident_boxes(2));
  const Probes probes = probes_for(coincident_boxes(3), 3);
  const bf::Buffer<Box3f> boxes = bf::to_device(queue, probes.boxes);
  const bf::Buffer<Sphere3f> spheres = bf::to_device(queue, probes.spheres);
  for (const std::size_t size : {0U, 3U, 5U}) {
    Fenced<u64> offsets{queue, std::vector<u64>(size, 7)};
    Fenced<u32> indices{queue, std::vector<u32>(9, 7)};
    const bf::Span<u64> o = offsets.span();
    const bf::Span<u32> i = indices.span();
    CHECK_REFUSED(Refused, "overlaps: ", bf::overlaps(queue, two, boxes, o, i));
    CHECK_REFUSED(Refused, "overlaps: ", bf::overlaps(queue, two, spheres, o, i));
    CHECK_REFUSED(Refused, "overlapping_pairs: ", bf::overlapping_pairs(queue, three, o, i));
    CHECK_REFUSED(Refused, "overlapping_pairs: ", bf::overlapping_pairs(queue, three, two, o, i));
    check_bits(offsets.read(), std::vector<u64>(size, 7));
    check_bits(indices.read(), std::vector<u32>(9, 7));
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh
