// The memory and the scratch that the manual gives for each kind of tree.

#include <bifold/nearest.hpp>
#include <bifold/neighbors.hpp>

#include "exact/reference.hpp"
#include "winding_solid.hpp"

namespace conformance::bvh::winding {
namespace {

TEST_SUITE_BEGIN("spatial/bvh_memory");

template <class Real>
constexpr std::size_t by_precision(std::size_t in_f32, std::size_t in_f64) {
  return std::same_as<Real, f32> ? in_f32 : in_f64;
}

TEST_CASE_TEMPLATE("every tree of triangles takes at most 176 bytes a triangle", Real, f32, f64) {
  // A closed mesh, the same as an STL file has it, a soup in which no two vertices coincide, and a
  // mesh that uses few of its vertices.
  const Scene closed = torus_mesh(4);
  Scene sparse = closed;
  sparse.vertices.resize(10 * closed.size());
  for (Scene scene : {closed, unwelded(closed), unwelded(closed, 0.002F), sparse}) {
    for (const std::size_t n : {1024U, 1000U, 513U, 17U, 1U}) {
      scene.triangles.resize(n);
      for (const bf::BvhOptions options : {bf::BvhOptions{}, bf::BvhOptions{.for_distances = true},
                                           for_signs, bf::BvhOptions{true, true}}) {
        INFO(n, " triangles, ", scene.vertices.size(), " vertices, for distances ",
             options.for_distances, ", for signs ", options.for_signs);
        const std::size_t bytes = Solid<Real>{scene, options}.tree.memory_bytes();
        const std::size_t each = by_precision<Real>(120, 128) + (options.for_distances ? 32 : 0) +
                                 (options.for_signs ? by_precision<Real>(18, 15) : 0);
        CHECK_LE(bytes, (each * n) + 1024);
        if (n >= 512) CHECK_LE(bytes, 176 * n);
      }
    }
  }
}

TEST_CASE_TEMPLATE("a tree of boxes or points takes what the manual says with any options", Real,
                   f32, f64) {
  using Point = PointIn<Real>;
  bf::Queue queue{device()};
  const std::size_t n = 300;
  bf::BasicBvh<Point> tree{bf::BvhOptions{.for_distances = true, .for_signs = true}};
  tree.rebuild_points(queue, bf::to_device(queue, std::vector<Point>(n)));
  CHECK_LE(tree.memory_bytes(), (by_precision<Real>(88, 104) * n) + 64);
  tree.rebuild(queue, bf::to_device(queue, std::vector<bf::BoxOf<Point>>(n)));
  CHECK_LE(tree.memory_bytes(), (by_precision<Real>(100, 132) * n) + 64);
}

TEST_CASE_TEMPLATE("[slow] [own scratch] builds and batches keep to their documented scratch", Real,
                   f32, f64) {
  using Point = PointIn<Real>;
  bf::Queue queue{device()};
  const Scene scene = torus_mesh(64);
  const bf::Buffer<Point> points = uploaded<Real>(queue, scene.vertices);
  const auto triangles = bf::to_device(queue, scene.triangles);
  bf::Buffer<Real> reals{queue, points.size()};
  bf::Buffer<u32> indices{queue, points.size()};
  bf::Buffer<bf::BasicClosestPoint<Point>> closest{queue, points.size()};
  const auto check = [&](const std::string& name, std::size_t a_point, std::size_t a_triangle,
                         const auto& call) {
    CAPTURE(name);
    CHECK_LE(scratch_of(call),
             (a_point * points.size()) + (a_triangle * triangles.size()) + (1U << 20U));
  };

  constexpr std::size_t building = by_precision<Real>(32, 40);
  for (const bool has_signs : {false, true}) {
    CAPTURE(has_signs);
    bf::BasicBvh<Point> tree{queue, points, triangles, {.for_signs = has_signs}};
    const std::size_t boundary = has_signs ? 0 : by_precision<Real>(46, 43);
    check("rebuild", 0, building + (has_signs ? 28 : 0),
          [&] { tree.rebuild(queue, points, triangles); });
    check("closest_point", 17, 35, [&] { bf::closest_point(queue, tree, points, closest); });
    check("winding_number", 21, boundary, [&] { bf::winding_number(queue, tree, points, reals); });
    check("signed_distance", 17 + by_precision<Real>(49, 77), 35 + boundary,
          [&] { bf::signed_distance(queue, tree, points, reals); });
  }

  const auto cloud = bf::BasicBvh<Point>::of_points(queue, points);
  check("k_nearest", 17, 0, [&] { bf::k_nearest(queue, cloud, points, 1, indices, reals); });
  constexpr Real radius = 0.0625;
  bf::BasicNeighborGrid<Point> grid{queue, points, radius};
  check("a grid's rebuild", 17, 0, [&] { grid.rebuild(queue, points, radius); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::bvh::winding
