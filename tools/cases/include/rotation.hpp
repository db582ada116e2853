#pragma once

// Rotations and poses with the same bits on every machine, which <cmath>'s sine would not give.

#include <bifold/fluid.hpp>
#include <bifold/linalg.hpp>

#include <numbers>

namespace cases {

inline constexpr double radians_a_degree = std::numbers::pi / 180;

[[nodiscard]] inline bifold::vec3d widened(const bifold::Point3f& p) { return {p.x, p.y, p.z}; }

[[nodiscard]] inline bifold::Point3f narrowed(const bifold::vec3d& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// A rotation vector is along the axis, and as long as the angle in radians.
[[nodiscard]] bifold::quatd quaternion_of(const bifold::vec3d& rotation_vector);

/// Its angle is at most π.
[[nodiscard]] bifold::vec3d rotation_vector_of(const bifold::quatd& rotation);

[[nodiscard]] bifold::quatd rotation_of(const bifold::FluidPose& pose);

/// Where a point of the solid is now.
[[nodiscard]] bifold::Point3f carried(const bifold::FluidPose& pose, const bifold::Point3f& point);

}  // namespace cases
