#pragma once

#include <bifold/geometry.hpp>

#include <cmath>

namespace cli {

struct Vec {
  float x = 0, y = 0, z = 0;
};

inline Vec vec_of(bifold::Point3f p) { return {p.x, p.y, p.z}; }
inline bifold::Point3f point_of(Vec v) { return {v.x, v.y, v.z}; }

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(float factor, Vec v) { return {factor * v.x, factor * v.y, factor * v.z}; }

inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Zero if `v` is too short to have a direction.
inline Vec unit(Vec v) {
  const float length = std::sqrt(dot(v, v));
  return length > 0 ? (1 / length) * v : Vec{};
}

}  // namespace cli
