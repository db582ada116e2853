#include "bvh_brute_force.hpp"

#include <algorithm>
#include <cmath>

namespace conformance::bvh {
namespace {

using Triangle = std::array<Vec, 3>;

Vec operator-(const Vec& a, const Vec& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double dot(const Vec& a, const Vec& b) { return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]); }
double length(const Vec& a) { return std::sqrt(dot(a, a)); }

Vec cross(const Vec& a, const Vec& b) {
  return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]),
          (a[0] * b[1]) - (a[1] * b[0])};
}

bool is_finite(const Vec& a) {
  return std::isfinite(a[0]) && std::isfinite(a[1]) && std::isfinite(a[2]);
}

Vec normal_of(const Triangle& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// The least t from `first` to `last` at which `origin + t * direction` is in the shape's box.
std::optional<double> box_entry(const Vec& origin, const Vec& direction, double first, double last,
                                const Shape& shape) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double to_low = shape.low[axis] - origin[axis];
    const double to_high = shape.high[axis] - origin[axis];
    if (direction[axis] == 0) {
      if (to_low > 0 || to_high < 0) return {};
      continue;
    }
    first = std::max(first, std::min(to_low / direction[axis], to_high / direction[axis]));
    last = std::min(last, std::max(to_low / direction[axis], to_high / direction[axis]));
  }
  return first <= last ? std::optional{first} : std::nullopt;
}

/// By Cramer's rule. Nothing if the line is parallel to the triangle.
std::optional<Crossing> line_crossing(const Vec& origin, const Vec& direction,
                                      const Triangle& corners) {
  const Vec normal = normal_of(corners);
  const double area = dot(normal, direction);
  if (area == 0) return {};
  const Triangle to{corners[0] - origin, corners[1] - origin, corners[2] - origin};
  const auto weight = [&](std::size_t i) {
    return dot(direction, cross(to[(i + 1) % 3], to[(i + 2) % 3])) / area;
  };
  if (weight(0) < 0 || weight(1) < 0 || weight(2) < 0) return {};
  const double reach = std::max({length(to[0]), length(to[1]), length(to[2])});
  const double edge =
      std::max({length(to[0] - to[1]), length(to[1] - to[2]), length(to[2] - to[0])});
  return Crossing{.t = dot(normal, to[0]) / area,
                  .u = weight(1),
                  .v = weight(2),
                  .t_condition = reach * edge * edge / std::abs(area),
                  .uv_condition = reach * edge * length(direction) / std::abs(area)};
}

double to_segment(const Vec& point, const Vec& from, const Vec& to) {
  const Vec along = to - from;
  if (dot(point - from, along) <= 0) return dot(point - from, point - from);
  if (dot(point - to, along) >= 0) return dot(point - to, point - to);
  const Vec area = cross(along, point - from);
  return dot(area, area) / dot(along, along);
}

double to_triangle(const Vec& point, const Triangle& corners) {
  const Vec normal = normal_of(corners);
  bool above = normal != Vec{};
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec& next = corners[(i + 1) % 3];
    above = above && dot(normal, cross(next - corners[i], point - corners[i])) >= 0;
    least = std::min(least, to_segment(point, corners[i], next));
  }
  const double height = dot(normal, point - corners[0]);
  return above ? height * height / dot(normal, normal) : least;
}

/// At one point, and not parallel. Parallel ones that meet have an end on each other.
bool segments_cross(const Vec& a, const Vec& b, const Vec& c, const Vec& d) {
  const Vec normal = cross(b - a, d - c);
  const double whole = dot(normal, normal);
  if (whole == 0 || dot(normal, c - a) != 0) return false;
  const double s = dot(cross(c - a, d - c), normal);
  const double t = dot(cross(c - a, b - a), normal);
  return s >= 0 && s <= whole && t >= 0 && t <= whole;
}

bool segment_meets(const Vec& from, const Vec& to, const Shape& shape) {
  if (!shape.corners) return box_entry(from, to - from, 0, 1, shape).has_value();
  const Triangle& corners = *shape.corners;
  if (to_triangle(from, corners) == 0 || to_triangle(to, corners) == 0) return true;
  for (std::size_t i = 0; i < 3; ++i) {
    if (segments_cross(from, to, corners[i], corners[(i + 1) % 3])) return true;
  }
  const std::optional<Crossing> found = line_crossing(from, to - from, corners);
  return found && found->t >= 0 && found->t <= 1;
}

bool triangle_edge_meets(const Triangle& corners, const Shape& other) {
  return segment_meets(corners[0], corners[1], other) ||
         segment_meets(corners[1], corners[2], other) ||
         segment_meets(corners[2], corners[0], other);
}

bool box_edge_meets(const Vec& low, const Vec& high, const Shape& other) {
  for (std::size_t edge = 0; edge < 12; ++edge) {
    const std::size_t axis = edge / 4;
    Vec from = low;
    if ((edge & 1U) != 0) from[(axis + 1) % 3] = high[(axis + 1) % 3];
    if ((edge & 2U) != 0) from[(axis + 2) % 3] = high[(axis + 2) % 3];
    Vec to = from;
    to[axis] = high[axis];
    if (segment_meets(from, to, other)) return true;
  }
  return false;
}

Shape triangle_shape(const Scene& scene, const Corners& indices) {
  Shape shape{.present = true};
  Triangle corners{};
  for (std::size_t i = 0; i < 3; ++i) {
    if (indices[i] >= scene.vertices.size()) return {};
    corners[i] = widened(scene.vertices[indices[i]]);
    if (!is_finite(corners[i])) return {};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      shape.low[axis] = std::min(shape.low[axis], corners[i][axis]);
      shape.high[axis] = std::max(shape.high[axis], corners[i][axis]);
    }
  }
  shape.corners = corners;
  return shape;
}

}  // namespace

Shape shape_of(const Box3f& box) {
  if (box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z)
    return {.present = true, .low = widened(box.low), .high = widened(box.high)};
  return {};
}

std::vector<Shape> shapes_of(const Scene& scene, bool as_boxes) {
  std::vector<Shape> shapes;
  shapes.reserve(scene.size());
  for (const Box3f& box : scene.boxes) shapes.push_back(shape_of(box));
  for (const Corners& indices : scene.triangles) {
    shapes.push_back(triangle_shape(scene, indices));
    if (as_boxes) shapes.back().corners.reset();
  }
  return shapes;
}

std::optional<Crossing> crossing(const Ray3f& ray, const Shape& shape) {
  const Vec origin = widened(ray.origin);
  const Vec direction = widened(ray.direction);
  if (!shape.present || !is_finite(origin) || !is_finite(direction) || direction == Vec{})
    return {};
  const double first = std::max(0.0F, ray.t_min);
  if (shape.corners) {
    const std::optional<Crossing> found = line_crossing(origin, direction, *shape.corners);
    return found && found->t >= first && found->t <= ray.t_max ? found : std::nullopt;
  }
  const std::optional<double> t = box_entry(origin, direction, first, ray.t_max, shape);
  if (!t) return {};
  return Crossing{.t = *t, .t_condition = *t};
}

double squared_distance(const Vec& point, const Shape& shape) {
  if (!shape.present || !is_finite(point)) return HUGE_VAL;
  if (shape.corners) return to_triangle(point, *shape.corners);
  Vec nearest{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    nearest[axis] = std::clamp(point[axis], shape.low[axis], shape.high[axis]);
  return dot(point - nearest, point - nearest);
}

double distance_between(const Vec& a, const Vec& b) { return length(a - b); }

Vec place_on(const Triangle& corners, double u, double v) {
  Vec place{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    place[axis] =
        ((1 - u - v) * corners[0][axis]) + (u * corners[1][axis]) + (v * corners[2][axis]);
  }
  return place;
}

// Two convex shapes meet only if an edge of one meets the other.
bool meet(const Shape& a, const Shape& b) {
  if (!a.present || !b.present) return false;
  Vec low{};
  Vec high{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::max(a.low[axis], b.low[axis]);
    high[axis] = std::min(a.high[axis], b.high[axis]);
    if (low[axis] > high[axis]) return false;
  }
  if (!a.corners && !b.corners) return true;
  // Only the shared part of a box counts, and that is finite.
  const auto edge_meets = [&](const Shape& one, const Shape& other) {
    return one.corners ? triangle_edge_meets(*one.corners, other)
                       : box_edge_meets(low, high, other);
  };
  return edge_meets(a, b) || edge_meets(b, a);
}

bool meet(const Sphere3f& sphere, const Shape& shape) {
  const Vec center = widened(sphere.center);
  const double radius = sphere.radius;
  return shape.present && is_finite(center) && radius >= 0 &&
         squared_distance(center, shape) <= radius * radius;
}

}  // namespace conformance::bvh
