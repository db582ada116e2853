#pragma once

#include <bifold/geometry.hpp>
#include <bifold/linalg.hpp>

#include <span>
#include <string>

#include "algorithms/fluid/mesh/edges.hpp"

namespace bifold::detail {

/// The solid that a mesh encloses, at a density of 1.
struct EnclosedSolid {
  double volume = 0;
  vec3d centroid{};
  mat3d inertia{};  ///< About the centroid.

  /// Why there is no such solid, or empty if there is.
  std::string flaw = {};
};

/// The triangles may face either way. A closed shell that lies within another is a cavity.
EnclosedSolid solid_within(std::span<const Point3f> vertices,
                           std::span<const FluidTriangle> triangles);

}  // namespace bifold::detail
