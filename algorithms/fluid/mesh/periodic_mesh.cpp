#include "algorithms/fluid/mesh/periodic_mesh.hpp"

#include <algorithm>
#include <limits>

namespace bifold::detail {
namespace {

// An eye is within half a spacing of its particle, and a ray or a neighbour within the radius.
bool is_near_box(const FluidModel& model, const Box3f& bounds, const vec3f& shift) {
  const vec3f low = to_vec(bounds.low) + shift - to_vec(model.origin);
  const vec3f high = to_vec(bounds.high) + shift - to_vec(model.origin);
  const vec3f period = to_vec(model.period);
  const float reach = 2 * model.radius;
  for (int axis = 0; axis < 3; ++axis) {
    if (shift[axis] != 0 && (high[axis] < -reach || low[axis] > period[axis] + reach)) return false;
  }
  return true;
}

}  // namespace

std::vector<vec3f> shifts_to_images(const vec3f& period) {
  std::vector<vec3f> shifts{vec3f{0, 0, 0}};
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    for (const vec3f& shift : std::vector{shifts}) {
      for (const float side : {-period[axis], period[axis]})
        shifts.emplace_back(shift)[axis] = side;
    }
  }
  return shifts;
}

void PeriodicMesh::add(const FluidModel& model, std::uint32_t wall, bool moves,
                       std::span<const Point3f> corners, std::span<const FluidTriangle> faces) {
  if (faces.empty()) return;
  constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t least = unused, most = 0;
  for (const auto& [a, b, c] : faces) {
    least = std::min({least, a, b, c});
    most = std::max({most, a, b, c});
  }
  for (const vec3f& shift : shifts_to_images(to_vec(model.period))) {
    const bool takes_all = moves || shift == vec3f{0, 0, 0};
    std::vector<std::uint32_t> copies(most - least + 1, unused);
    for (FluidTriangle face : faces) {
      if (!takes_all && !is_near_box(model, bounds_of(corners, {&face, 1}), shift)) continue;
      for (std::uint32_t& corner : face) {
        std::uint32_t& copy = copies[corner - least];
        if (copy == unused) {
          copy = static_cast<std::uint32_t>(vertices.size());
          vertices.push_back({corners[corner], to_point(shift), wall});
        }
        corner = copy;
      }
      triangles.push_back(face);
      wall_of.push_back(wall);
    }
  }
}

std::vector<Point3f> PeriodicMesh::positions_at_rest() const {
  std::vector<Point3f> positions;
  positions.reserve(vertices.size());
  for (const auto& [at, shift, wall] : vertices)
    positions.push_back({at.x + shift.x, at.y + shift.y, at.z + shift.z});
  return positions;
}

}  // namespace bifold::detail
