#include <bifold/shapes.hpp>

#include <limits>

#include "compat.hpp"
#include "kernels.hpp"

namespace compat {
namespace {

template <class Point>
bf::Buffer<Point> tetrahedron(bf::Queue& queue) {
  return buffer_of<Point>(queue, {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}});
}

void use_signs(bf::Queue& queue) {
  const bf::Buffer<u32> triangles = buffer_of<u32>(queue, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
  bf::Bvh mesh{bf::BvhOptions{.for_distances = true, .for_signs = true}};
  mesh.rebuild(queue, tetrahedron<bf::Point3f>(queue), triangles);
  const auto points = buffer_of<bf::Point3f>(queue, {{1, 1, 0.5}, {1, 1, -2}});
  bf::Buffer<float> found{queue, 2};
  bf::signed_distance(queue, mesh, points, found,
                      bf::SignedDistanceOptions{.max_distance = 1, .coherent = true});
  expect(about(first_of(queue, found), -0.5) && holds(queue, found.subspan(1), {1}));
  bf::winding_number(queue, mesh, points, found,
                     bf::WindingNumberOptions{.resolution = 1, .coherent = true});
  expect(holds(queue, found, {1, 0}) && mesh.options().for_signs);
}

void use_cloud(bf::Queue& queue, const bf::Program& program) {
  const bf::Buffer<bf::Point3f> points = tetrahedron<bf::Point3f>(queue);
  bf::Bvh cloud = bf::Bvh::of_points(queue, points);
  cloud.rebuild_points(queue, points);
  cloud.refit(queue, points);
  const auto queries = buffer_of<bf::Point3f>(queue, {{3, 0, 0}});
  bf::Buffer<u32> indices{queue, 3};
  bf::Buffer<float> distances{queue, 3};
  bf::k_nearest(queue, cloud, queries, 3, indices, distances,
                bf::NearestOptions{.max_distance = 3, .coherent = true});
  expect(holds(queue, indices, {1, 0, bf::no_primitive}));
  expect(holds(queue, distances, {1, 3, std::numeric_limits<float>::infinity()}));
  program.kernel<bf::Bvh, bf::Fault>("in_cloud")(queue, 1, cloud, bf::Fault{"searches.kernel"});
}

void use_plane(bf::Queue& queue, const bf::Program& program) {
  const auto corners = buffer_of<bf::Point2f>(queue, {{0, 0}, {1, 0}, {1, 1}, {0, 1}});
  const bf::Buffer<u32> ids = buffer_of<u32>(queue, {9, 8, 7, 6});
  const bf::BasicNeighborGridOptions<bf::Point2f> options{
      .domain = bf::Box2f{{0, 0}, {4, 4}}, .periodic = {true, false}, .ids = ids};
  const bf::BasicNeighborGrid<bf::Point2f> grid{queue, corners, 1.1F, options};
  expect(holds(queue, bf::neighbors(queue, grid).indices, {1, 3, 0, 2, 1, 3, 0, 2}));
  program.kernel<bf::BasicNeighborGrid<bf::Point2f>, bf::Fault>("in_plane")(
      queue, 1, grid, bf::Fault{"searches.kernel"});
}

/// No float tells these points apart.
void use_doubles(bf::Queue& queue) {
  const auto stations = buffer_of<bf::Point3d>(queue, {{1e9, 0, 0}, {1e9 + 1, 0, 0}});
  const auto queries = buffer_of<bf::Point3d>(queue, {{1e9 + 1.25, 0, 0}});
  const auto survey = bf::BasicBvh<bf::Point3d>::of_points(queue, stations);
  bf::Buffer<bf::BasicClosestPoint<bf::Point3d>> found{queue, 1};
  bf::closest_point(queue, survey, queries, found,
                    bf::BasicClosestPointOptions<bf::Point3d>{.max_distance = 2});
  expect(first_of(queue, found).primitive == 1 && about(first_of(queue, found).distance, 0.25));
  expect(survey.bounds(queue) == bf::Box3d{{1e9, 0, 0}, {1e9 + 1, 0, 0}});

  const bf::BasicNeighborGrid<bf::Point3d> grid{queue, stations, 0.5};
  expect(holds(queue, bf::neighbors(queue, grid, queries).indices, {1}));
}

[[maybe_unused]] bf::BasicBvhSnapshot<bf::Point3d> use_other_forms(bf::Queue& queue,
                                                                   const bf::Program& program,
                                                                   bf::Buffer<u32>& indices,
                                                                   bf::Buffer<double>& reals) {
  using Point = bf::Point3d;
  const bf::Buffer<Point> points = tetrahedron<Point>(queue);
  const auto some = bf::counted(points, indices);
  const bf::BasicBvh<Point> mesh{queue, some, bf::counted(indices, indices), {.for_signs = true}};
  const bf::BasicBvh<Point> boxes{queue, bf::Buffer<bf::Box3d>{queue, 1}};
  const bf::Buffer<bf::Ray3d> rays = buffer_of<bf::Ray3d>(queue, {{{0, 0, 5}, {0, 0, -1}, 0, 9}});
  bf::Buffer<bf::BasicRayHit<Point>> hits{queue, 1};
  bf::Buffer<std::uint8_t> flags{queue, 1};
  bf::Buffer<u64> offsets{queue, 2};
  bf::first_hit(queue, mesh, bf::counted(rays, indices), bf::counted(hits, indices));
  bf::any_hit(queue, mesh, rays, flags);
  bf::overlaps(queue, mesh, buffer_of<bf::Sphere3d>(queue, {{{0, 0, 0}, 1}}), offsets, indices);
  bf::overlapping_pairs(queue, mesh, boxes, offsets, indices);
  bf::signed_distance(queue, mesh, some, bf::counted(reals, indices),
                      bf::BasicSignedDistanceOptions<Point>{});
  bf::winding_number(queue, mesh, points, reals);
  bf::k_nearest(queue, mesh, some, 1, indices, {}, bf::BasicNearestOptions<Point>{});

  bf::BasicNeighborGrid<Point> grid;
  grid.rebuild(queue, some, 1.0, {.domain = bf::BoxOf<Point>{}, .periodic = {true, true, true}});
  const bf::BasicNeighborGrid<bf::Point2d> plane{queue, reals, 1.0, {.domain = bf::Box2d{}}};
  bf::neighbors(queue, plane, offsets, indices);
  program.kernel<bf::BasicBvh<Point>, bf::BasicNeighborGrid<Point>,
                 bf::BasicNeighborGrid<bf::Point2d>, bf::Span<double>>("in_doubles")(
      queue, 1, mesh, grid, plane, reals);
  return mesh.snapshot(queue);
}

}  // namespace

void use_spatial(bf::Queue& queue) {
  const bf::Program program{queue.device(), kernels::searches, {.includes = {kernels::helper}}};
  use_signs(queue);
  use_cloud(queue, program);
  use_plane(queue, program);
  queue.finish();
  if (queue.device().info().fp64) use_doubles(queue);
}

}  // namespace compat
