#pragma once

#include <bifold/geometry.hpp>

#include <span>
#include <string>
#include <vector>

#include "algorithms/fluid/mesh/edges.hpp"

namespace bifold::detail {

/// A closed surface.
struct Shell {
  std::vector<FluidTriangle> triangles;  ///< They face outwards.
  bool is_cavity = false;                ///< It lies within an odd number of others.
};

struct Shells {
  std::vector<Shell> closed;

  /// Why the mesh has no shells, or empty if it is closed.
  std::string flaw = {};
};

/// The triangles may face either way.
Shells shells_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> triangles);

}  // namespace bifold::detail
