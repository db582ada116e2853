#include "camera.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "vec.hpp"

namespace render {
namespace {

struct Interval {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void include(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] float middle() const { return std::midpoint(low, high); }
  [[nodiscard]] float length() const { return high - low; }
};

/// The least height of a view that has the picture's proportions and holds the rectangle.
float height_to_hold(float width, float height, Size size) {
  return std::max(width * static_cast<float>(size[1]) / static_cast<float>(size[0]), height);
}

float extent_along(Vec sides, Vec axis) {
  return std::abs(sides.x * axis.x) + std::abs(sides.y * axis.y) + std::abs(sides.z * axis.z);
}

}  // namespace

Camera perspective_camera(std::span<const Vec> points, Size size) {
  constexpr float eye_distance = 3.5F;
  constexpr float share_filled = 0.8F;
  const Vec forward = unit({0, -0.4F, -1});
  const Vec right{1, 0, 0};
  const Vec down = cross(forward, right);
  Interval heights;
  for (const Vec point : points) heights.include(point.y);
  const Vec eye = Vec{0, heights.middle(), 0} - eye_distance * forward;

  Interval columns;
  Interval rows;
  for (const Vec point : points) {
    const Vec sight = point - eye;
    columns.include(dot(sight, right) / dot(sight, forward));
    rows.include(dot(sight, down) / dot(sight, forward));
  }
  const float height = height_to_hold(columns.length(), rows.length(), size) / share_filled;
  return {eye, forward + columns.middle() * right + rows.middle() * down, height * right,
          height * down};
}

Camera orthographic_camera(const bifold::Box3f& box, Vec direction, Size size) {
  constexpr float share_filled = 0.92F;
  const Vec forward = unit(direction);
  const Vec right = unit(cross(forward, {0, 1, 0}));
  const Vec down = cross(forward, right);
  const Vec sides = box.high - box.low;
  const float height =
      height_to_hold(extent_along(sides, right), extent_along(sides, down), size) / share_filled;
  const Vec eye = 0.5F * (box.low + box.high) - extent_along(sides, forward) * forward;
  return {eye, forward, height * right, height * down, Projection::orthographic};
}

}  // namespace render
