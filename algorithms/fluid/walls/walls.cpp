#include "algorithms/fluid/walls/walls.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

Point3f middle_of(const Box3f& box) {
  const auto between = [](double low, double high) { return static_cast<float>((low + high) / 2); };
  return {between(box.low.x, box.high.x), between(box.low.y, box.high.y),
          between(box.low.z, box.high.z)};
}

Box3f bounds_of(const FluidBody& body) {
  if (body.triangles.empty()) return {};
  const Point3f& first = body.vertices[body.triangles.front().front()];
  Box3f box{first, first};
  for (const FluidTriangle& triangle : body.triangles) {
    for (const std::uint32_t corner : triangle) {
      const auto [x, y, z] = body.vertices[corner];
      box = {{std::min(box.low.x, x), std::min(box.low.y, y), std::min(box.low.z, z)},
             {std::max(box.high.x, x), std::max(box.high.y, y), std::max(box.high.z, z)}};
    }
  }
  return box;
}

void check_triangles(std::string_view call, std::span<const Point3f> vertices,
                     std::span<const FluidTriangle> triangles) {
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (const std::uint32_t corner : triangles[i]) {
      if (corner >= vertices.size())
        refuse_fluid(call, "triangle ", i, " has vertex ", corner, ", but there are only ",
                     vertices.size());
      if (!is_finite(vertices[corner]))
        refuse_fluid(call, "vertex ", corner, ", of triangle ", i, ", is not finite");
    }
  }
}

}  // namespace

BodyMesh joined_bodies(std::string_view call, std::span<const FluidBody> bodies) {
  BodyMesh mesh;
  for (const FluidBody& body : bodies) {
    std::string subject{call};
    if (bodies.size() > 1) subject += ": body " + std::to_string(mesh.ends.size());
    check_triangles(subject, body.vertices, body.triangles);
    if (body.center && !is_finite(*body.center)) refuse_fluid(subject, "the center is not finite");
    if (std::max(mesh.vertices.size() + body.vertices.size(),
                 mesh.triangles.size() + body.triangles.size()) >= particle_limit)
      refuse_fluid(subject, "the bodies have 2^30 vertices or triangles, or more");

    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), body.vertices.begin(), body.vertices.end());
    for (const auto& [a, b, c] : body.triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
    mesh.ends.push_back(static_cast<std::uint32_t>(mesh.triangles.size()));
    mesh.centers.push_back(body.center.value_or(middle_of(bounds_of(body))));
  }
  return mesh;
}

void check_bodies(std::string_view call, const BodyMesh& mesh) {
  check_triangles(call, mesh.vertices, mesh.triangles);
  if (!std::ranges::is_sorted(mesh.ends) ||
      (mesh.ends.empty() ? 0 : mesh.ends.back()) != mesh.triangles.size())
    refuse_fluid(call, "the bodies do not share out the triangles");
  if (!std::ranges::all_of(mesh.centers, [](const Point3f& center) { return is_finite(center); }))
    refuse_fluid(call, "a body's center is not finite");
}

double lowest_ledge(const BodyMesh& mesh, const Point3f& gravity) {
  const auto offset = [](const Point3f& to, const Point3f& from) {
    return std::array{double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  };
  double lowest = least_potential({}, gravity);
  for (const auto& [i, j, k] : mesh.triangles) {
    const std::array corners{mesh.vertices[i], mesh.vertices[j], mesh.vertices[k]};
    const auto [ax, ay, az] = offset(corners[1], corners[0]);
    const auto [bx, by, bz] = offset(corners[2], corners[0]);
    const double facing = (gravity.x * ((ay * bz) - (az * by))) +
                          (gravity.y * ((az * bx) - (ax * bz))) +
                          (gravity.z * ((ax * by) - (ay * bx)));
    if (facing != 0) lowest = std::min(lowest, least_potential(corners, gravity));
  }
  return lowest;
}

FluidWalls::FluidWalls(Queue& queue, BodyMesh bodies, const std::optional<Box3f>& box)
    : mesh{std::move(bodies)},
      latest_loads{queue, load_cells * (mesh.ends.size() + 1)},
      earlier_loads{queue, latest_loads.size()} {
  bifold::fill(queue, earlier_loads, 0.0F);
  std::vector<Point3f> all_centers{middle_of(box.value_or(Box3f{}))};
  all_centers.insert(all_centers.end(), mesh.centers.begin(), mesh.centers.end());
  centers = to_device(queue, all_centers);
  if (mesh.triangles.empty()) return;

  std::vector<std::uint32_t> walls;
  for (std::uint32_t wall = 0; const std::uint32_t end : mesh.ends) walls.resize(end, ++wall);
  wall_of = to_device(queue, walls);
  tree = Bvh{queue, to_device(queue, mesh.vertices), to_device(queue, mesh.triangles)};
}

}  // namespace bifold::detail
