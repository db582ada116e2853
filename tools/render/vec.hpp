#pragma once

#include <bifold/geometry.hpp>

#include <cmath>

namespace render {

using Vec = bifold::Point3f;

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(float factor, Vec v) { return {factor * v.x, factor * v.y, factor * v.z}; }

inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Returns zero if `v` is too short to have a direction.
inline Vec unit(Vec v) {
  const float length = std::sqrt(dot(v, v));
  return length > 0 ? (1 / length) * v : Vec{};
}

}  // namespace render
