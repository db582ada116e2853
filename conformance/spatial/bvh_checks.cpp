#include "bvh_checks.hpp"

namespace conformance::bvh {
namespace {

/// The most that this many roundings of a float can add up to, as a share of its size.
constexpr f64 roundings(f64 count) { return count * 0x1p-24; }

template <class Meets>
Rows rows_where(std::size_t rows, std::size_t columns, const Meets& meets) {
  Rows result;
  for (std::size_t row = 0; row < rows; ++row) {
    for (u32 column = 0; column < columns; ++column) {
      if (meets(row, column)) result.indices.push_back(column);
    }
    result.offsets.push_back(result.indices.size());
  }
  return result;
}

void check_hit(const RayHit& hit, const Ray3f& ray, const std::vector<Shape>& shapes, bool exact) {
  u32 primitive = bf::no_primitive;
  Crossing first{.t = HUGE_VAL};
  for (u32 i = 0; i < shapes.size(); ++i) {
    const std::optional<Crossing> found = crossing(ray, shapes[i]);
    if (!found || found->t >= first.t) continue;
    primitive = i;
    first = *found;
  }
  REQUIRE_EQ(hit.primitive, primitive);
  if (exact || primitive == bf::no_primitive) {
    REQUIRE_EQ(hit.t, static_cast<f32>(first.t));
    REQUIRE_EQ(hit.u, static_cast<f32>(first.u));
    REQUIRE_EQ(hit.v, static_cast<f32>(first.v));
    return;
  }
  // A difference, a product and a quotient for each coordinate, and one rounding of the result.
  REQUIRE_LE(std::abs(hit.t - first.t), roundings(4) * first.t_condition);
  REQUIRE_LE(std::abs(hit.u - first.u), roundings(4) * first.uv_condition);
  REQUIRE_LE(std::abs(hit.v - first.v), roundings(4) * first.uv_condition);
}

/// The largest of the coordinates that a distance is worked out from.
f64 magnitude_of(const Vec& point, const Shape& shape, const Vec& nearest) {
  f64 largest = 0;
  for (const Vec& each :
       {point, shape.corners ? shape.low : nearest, shape.corners ? shape.high : nearest}) {
    for (const f64 coordinate : each) largest = std::max(largest, std::abs(coordinate));
  }
  return largest;
}

void check_place(const ClosestPoint& result, const Shape& shape, f64 slack) {
  if (!shape.corners) {
    REQUIRE_EQ(squared_distance(widened(result.point), shape), 0);
    REQUIRE((result.u == 0 && result.v == 0));
    return;
  }
  REQUIRE((result.u >= 0 && result.v >= 0 && f64{result.u} + result.v <= 1 + roundings(2)));
  REQUIRE_LE(distance_between(place_on(*shape.corners, result.u, result.v), widened(result.point)),
             slack);
}

void check_nearest(const ClosestPoint& result, const Vec& point, const std::vector<Shape>& shapes,
                   bool exact) {
  u32 primitive = bf::no_primitive;
  f64 least = HUGE_VAL;
  for (u32 i = 0; i < shapes.size(); ++i) {
    const f64 squared = squared_distance(point, shapes[i]);
    if (squared >= least) continue;
    primitive = i;
    least = squared;
  }
  const f64 distance = std::sqrt(least);
  if (primitive == bf::no_primitive) {
    REQUIRE(result == ClosestPoint{});
    return;
  }
  if (exact) {
    REQUIRE_EQ(result.primitive, primitive);
    REQUIRE_EQ(result.distance, static_cast<f32>(distance));
  }
  // Where two primitives are about as near, rounding may choose either.
  REQUIRE_LT(result.primitive, shapes.size());
  const Shape& shape = shapes[result.primitive];
  const f64 slack = roundings(8) * magnitude_of(point, shape, widened(result.point));
  REQUIRE_LE(std::sqrt(squared_distance(point, shape)), distance + slack);
  REQUIRE_LE(std::abs(result.distance - distance), slack);
  REQUIRE_LE(std::abs(distance_between(point, widened(result.point)) - distance), slack);
  check_place(result, shape, slack);
}

Box3f joined(const Box3f& a, const Box3f& b) {
  return {
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

}  // namespace

Bvh tree_of(bf::Queue& queue, const Scene& scene) {
  if (scene.of_boxes) return {queue, bf::to_device(queue, scene.boxes)};
  return {queue, bf::to_device(queue, scene.vertices), bf::to_device(queue, scene.triangles)};
}

void rebuild(bf::Queue& queue, Bvh& tree, const Scene& scene) {
  if (scene.of_boxes) {
    tree.rebuild(queue, bf::to_device(queue, scene.boxes));
  } else {
    tree.rebuild(queue, bf::to_device(queue, scene.vertices),
                 bf::to_device(queue, scene.triangles));
  }
}

void refit(bf::Queue& queue, Bvh& tree, const Scene& scene) {
  if (scene.of_boxes) {
    tree.refit(queue, bf::to_device(queue, scene.boxes));
  } else {
    tree.refit(queue, bf::to_device(queue, scene.vertices));
  }
}

Rows fetched(bf::Queue& queue, const bf::CompressedRows& rows) {
  return {bf::to_host(queue, rows.offsets), bf::to_host(queue, rows.indices)};
}

void check_rows(const Rows& got, const Rows& wanted) {
  check_result(got.offsets, wanted.offsets);
  check_result(got.indices, wanted.indices);
}

Rows rows_for(const std::vector<Box3f>& boxes, const Scene& scene, bool by_boxes) {
  return pairs_between({.boxes = boxes, .of_boxes = true}, scene, by_boxes);
}

Rows rows_for(const std::vector<Sphere3f>& spheres, const Scene& scene, bool by_boxes) {
  const std::vector<Shape> shapes = shapes_of(scene, by_boxes);
  return rows_where(spheres.size(), shapes.size(),
                    [&](std::size_t row, u32 i) { return meet(spheres[row], shapes[i]); });
}

Rows pairs_between(const Scene& first, const Scene& second, bool by_boxes) {
  const std::vector<Shape> rows = shapes_of(first, by_boxes);
  const std::vector<Shape> shapes = shapes_of(second, by_boxes);
  return rows_where(rows.size(), shapes.size(),
                    [&](std::size_t row, u32 i) { return meet(rows[row], shapes[i]); });
}

Rows pairs_within(const Scene& scene, bool by_boxes) {
  const std::vector<Shape> shapes = shapes_of(scene, by_boxes);
  return rows_where(shapes.size(), shapes.size(), [&](std::size_t row, u32 i) {
    return i > row && meet(shapes[row], shapes[i]);
  });
}

std::vector<RayHit> first_hits(bf::Queue& queue, const Bvh& tree, const std::vector<Ray3f>& rays,
                               const bf::RayOptions& options) {
  Fenced<Ray3f> input{queue, rays, 1};
  Fenced<RayHit> first{queue, std::vector<RayHit>(rays.size(), {7, 7, 7, 7}), 3};
  Fenced<u8> any{queue, std::vector<u8>(rays.size(), 7), 5};
  bf::first_hit(queue, tree, input.span(), first.span(), options);
  bf::any_hit(queue, tree, input.span(), any.span(), options);
  std::vector<RayHit> hits = first.read();
  std::vector<u8> flags(hits.size());
  for (std::size_t i = 0; i < hits.size(); ++i)
    flags[i] = hits[i].primitive == bf::no_primitive ? 0 : 1;
  check_bits(any.read(), flags);
  digest(hits);
  return hits;
}

std::vector<ClosestPoint> closest_points(bf::Queue& queue, const Bvh& tree,
                                         const std::vector<Point3f>& points,
                                         const bf::ClosestPointOptions& options) {
  Fenced<Point3f> input{queue, points, 1};
  Fenced<ClosestPoint> output{queue,
                              std::vector<ClosestPoint>(points.size(), {7, 7, 7, 7, {7, 7, 7}}), 3};
  bf::closest_point(queue, tree, input.span(), output.span(), options);
  std::vector<ClosestPoint> results = output.read();
  digest(results);
  return results;
}

void check_hits(const std::vector<RayHit>& hits, const Scene& scene,
                const std::vector<Ray3f>& rays) {
  const std::vector<Shape> shapes = shapes_of(scene);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    INFO("ray ", i);
    check_hit(hits.at(i), rays[i], shapes, scene.exact != Exact::nothing);
  }
}

void check_closest(const std::vector<ClosestPoint>& results, const Scene& scene,
                   const std::vector<Point3f>& points) {
  const std::vector<Shape> shapes = shapes_of(scene);
  for (std::size_t i = 0; i < points.size(); ++i) {
    INFO("point ", i);
    check_nearest(results.at(i), widened(points[i]), shapes,
                  scene.exact == Exact::rays_and_distances);
  }
}

Answers answers_of(bf::Queue& queue, const Bvh& tree, const Probes& probes, bool coherent) {
  Fenced<Box3f> boxes{queue, probes.boxes, 1};
  Fenced<Sphere3f> spheres{queue, probes.spheres, 3};
  return {first_hits(queue, tree, probes.rays, {.coherent = coherent}),
          closest_points(queue, tree, probes.points, {.coherent = coherent}),
          fetched(queue, bf::overlaps(queue, tree, boxes.span(), {.coherent = coherent})),
          fetched(queue, bf::overlaps(queue, tree, spheres.span(), {.coherent = coherent}))};
}

void check_same(const Answers& got, const Answers& wanted) {
  check_bits(got.hits, wanted.hits);
  check_bits(got.closest, wanted.closest);
  check_rows(got.in_boxes, wanted.in_boxes);
  check_rows(got.in_spheres, wanted.in_spheres);
}

void check_answers(bf::Queue& queue, const Bvh& tree, const Scene& scene, const Probes& probes) {
  const Answers got = answers_of(queue, tree, probes);
  check_hits(got.hits, scene, probes.rays);
  check_closest(got.closest, scene, probes.points);
  {
    INFO("overlaps with boxes");
    check_rows(got.in_boxes, rows_for(probes.boxes, scene));
  }
  INFO("overlaps with spheres");
  check_rows(got.in_spheres, rows_for(probes.spheres, scene));
}

void check_nodes(bf::Queue& queue, const Bvh& tree, const Scene& scene) {
  REQUIRE_EQ(tree.size(), scene.size());
  const std::vector<Shape> shapes = shapes_of(scene);
  const bf::BvhSnapshot snapshot = tree.snapshot(queue);
  std::vector<u32> leaves;
  std::vector<u8> seen(shapes.size());
  std::size_t wrong_leaves = 0;
  std::size_t wrong_parents = 0;
  for (std::vector pending{snapshot.root()}; !pending.empty();) {
    const bf::BvhSnapshot::Node node = pending.back();
    pending.pop_back();
    Box3f below = nowhere;
    for (std::size_t i = 0; i < node.child_count(); ++i)
      below = joined(below, pending.emplace_back(node.child(i)).box());
    if (const std::optional<u32> primitive = node.primitive()) {
      const Shape& shape = shapes.at(leaves.emplace_back(*primitive));
      if (seen[*primitive]++ != 0) FAIL("primitive ", *primitive, " is in two leaves");
      if (node.child_count() != 0 || widened(node.box().low) != shape.low ||
          widened(node.box().high) != shape.high)
        ++wrong_leaves;
    } else if (node.box() != below) {
      ++wrong_parents;
    }
  }
  CHECK_EQ(leaves.size(), shapes.size());
  CHECK_EQ(wrong_leaves, 0);
  CHECK_EQ(wrong_parents, 0);
  digest(leaves);
  check_result(std::vector{tree.bounds(queue)}, {snapshot.root().box()});
}

void check_tree(bf::Queue& queue, const Bvh& tree, const Scene& scene, const Probes& probes) {
  INFO(scene.size(), std::string{scene.of_boxes ? " boxes" : " triangles"});
  check_nodes(queue, tree, scene);
  check_answers(queue, tree, scene, probes);
  INFO("pairs");
  check_rows(fetched(queue, bf::overlapping_pairs(queue, tree)), pairs_within(scene));
}

}  // namespace conformance::bvh
