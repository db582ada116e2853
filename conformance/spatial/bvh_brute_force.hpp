#pragma once

// Geometry in doubles, by other methods than a kernel would use. Nothing but a last quotient is
// rounded where the coordinates are small integers or halves.

#include <array>
#include <optional>
#include <vector>

#include "bvh_scenes.hpp"

namespace conformance::bvh {

using Vec = std::array<double, 3>;

inline Vec widened(Point3f p) { return {p.x, p.y, p.z}; }

/// A triangle or a solid box.
struct Shape {
  bool present = false;
  Vec low = widened(nowhere.low);
  Vec high = widened(nowhere.high);
  std::optional<std::array<Vec, 3>> corners = {};
};

Shape shape_of(const Box3f& box);

/// If `as_boxes`, each triangle's bounding box.
std::vector<Shape> shapes_of(const Scene& scene, bool as_boxes = false);

struct Crossing {
  double t = 0, u = 0, v = 0;
  /// How far each moves if the coordinates, taken from the ray's origin, are off by their own size.
  double t_condition = 0, uv_condition = 0;
};

std::optional<Crossing> crossing(const Ray3f& ray, const Shape& shape);

/// Infinite if the shape is absent or the point is not finite.
double squared_distance(const Vec& point, const Shape& shape);
double distance_between(const Vec& a, const Vec& b);

/// `(1 - u - v) a + u b + v c`.
Vec place_on(const std::array<Vec, 3>& corners, double u, double v);

bool meet(const Shape& a, const Shape& b);
bool meet(const Sphere3f& sphere, const Shape& shape);

}  // namespace conformance::bvh
