#pragma once

// The winding number in `long double`, as a sum over all triangles. It casts no ray.

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "bvh_brute_force.hpp"

namespace conformance::bvh {

/// By the formula of Van Oosterom and Strackee.
inline long double solid_angle(const Vec& point, const std::array<Vec, 3>& corners) {
  using Wide = std::array<long double, 3>;
  const auto offset = [&](const Vec& to) {
    const Wide from{point[0], point[1], point[2]};
    return Wide{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  };
  const auto dot = [](const Wide& p, const Wide& q) {
    return (p[0] * q[0]) + (p[1] * q[1]) + (p[2] * q[2]);
  };
  const auto length = [&](const Wide& p) { return std::sqrt(dot(p, p)); };
  const Wide a = offset(corners[0]);
  const Wide b = offset(corners[1]);
  const Wide c = offset(corners[2]);
  const Wide normal{(b[1] * c[2]) - (b[2] * c[1]), (b[2] * c[0]) - (b[0] * c[2]),
                    (b[0] * c[1]) - (b[1] * c[0])};
  return 2 * std::atan2(dot(a, normal), (length(a) * ((length(b) * length(c)) + dot(b, c))) +
                                            (length(b) * dot(c, a)) + (length(c) * dot(a, b)));
}

inline long double winding_around(const Vec& point, const std::vector<Shape>& triangles) {
  long double sum = 0;
  for (const Shape& shape : triangles)
    if (shape.present && shape.corners) sum += solid_angle(point, *shape.corners);
  return sum / (4 * std::numbers::pi_v<long double>);
}

}  // namespace conformance::bvh
