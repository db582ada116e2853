#include "algorithms/fluid/floating/overlaps.hpp"

#include <bifold/signed_distance.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <optional>
#include <vector>

#include "algorithms/fluid/floating/feelers.hpp"
#include "algorithms/fluid/mesh/shells.hpp"
#include "algorithms/fluid/model.hpp"
#include "algorithms/fluid/motion/course.hpp"

namespace bifold::detail {
namespace {

/// A body where it is at time 0.
struct PlacedBody {
  PlacedBody(std::string_view call, const FluidBody& body)
      : vertices{vertices_at_start(call, body)},
        triangles{body.triangles},
        bounds{bounds_of(vertices, triangles)} {}

  /// Its corners, and points along its edges.
  [[nodiscard]] std::vector<Point3f> outline(float spacing) const {
    Solid at_origin = solid_at({});
    at_origin.kind = SolidKind::floating;
    std::vector<Point3f> points;
    for (const Feeler& feeler : feelers_of({vertices, triangles}, at_origin, 0, spacing))
      points.push_back(feeler.arm);
    return points;
  }

  std::vector<Point3f> vertices;
  std::span<const FluidTriangle> triangles;
  Box3f bounds;
};

bool bounds_overlap(const Box3f& a, const Box3f& b, float by) {
  const vec3f depth = min(to_vec(a.high) - to_vec(b.low), to_vec(b.high) - to_vec(a.low));
  return std::min({depth.x, depth.y, depth.z}) > by;
}

/// Its cavities are outside it. An open mesh has none.
std::optional<Bvh> material_of(Queue& queue, const PlacedBody& body) {
  std::vector<FluidTriangle> faces;
  for (const auto& [triangles, is_cavity] : shells_of(body.vertices, body.triangles).closed) {
    for (const auto& [a, b, c] : triangles)
      faces.push_back(is_cavity ? FluidTriangle{b, a, c} : FluidTriangle{a, b, c});
  }
  if (faces.empty()) return {};
  return Bvh{queue, to_device(queue, body.vertices), to_device(queue, faces), {.for_signs = true}};
}

/// Points of `other` that could be deep in `body`: its outline, for an edge that runs through, and
/// where the lines from the body's middle to the body's outline meet it, for a face that does.
std::vector<Point3f> points_to_try(Queue& queue, const PlacedBody& body, const PlacedBody& other,
                                   float spacing) {
  const vec3f middle = to_vec(middle_of(body.bounds));
  std::vector<Ray3f> rays;
  for (const Point3f& end : body.outline(spacing))
    rays.push_back({to_point(middle), to_point(to_vec(end) - middle), 0, 1});
  const Bvh mesh{queue, to_device(queue, other.vertices), to_device(queue, other.triangles)};
  Buffer<RayHit> found{queue, rays.size()};
  first_hit(queue, mesh, to_device(queue, rays), found);
  const std::vector<RayHit> hits = to_host(queue, found);
  std::vector<Point3f> points = other.outline(spacing);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (hits[i].primitive != no_primitive)
      points.push_back(to_point(middle + (hits[i].t * to_vec(rays[i].direction))));
  }
  return points;
}

}  // namespace

void check_floating_bodies_clear(std::string_view call, Queue& queue,
                                 std::span<const FluidBody> bodies, float spacing) {
  if (std::ranges::none_of(bodies, [](const FluidBody& body) { return body.floating.has_value(); }))
    return;
  const float allowed = spacing / 2;
  std::vector<PlacedBody> placed;
  placed.reserve(bodies.size());
  for (const FluidBody& body : bodies) placed.emplace_back(call, body);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!bodies[i].floating) continue;
    std::optional<Bvh> material;
    for (std::size_t k = 0; k < bodies.size(); ++k) {
      if (k == i || !bounds_overlap(placed[i].bounds, placed[k].bounds, allowed)) continue;
      if (!material) material = material_of(queue, placed[i]);
      if (!material) break;
      const std::vector<Point3f> points = points_to_try(queue, placed[i], placed[k], spacing);
      Buffer<float> found{queue, points.size()};
      signed_distance(queue, *material, to_device(queue, points), found, {.max_distance = spacing});
      const std::vector<float> distances = to_host(queue, found);
      const auto deep = std::ranges::find_if(distances, [&](float d) { return d < -allowed; });
      if (deep == distances.end()) continue;
      const auto [x, y, z] = points[static_cast<std::size_t>(deep - distances.begin())];
      refuse_fluid(call, "body ", i, " floats, but body ", k, " cuts into it at (", x, ", ", y,
                   ", ", z, ")");
    }
  }
}

}  // namespace bifold::detail
