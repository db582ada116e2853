#pragma once

// The points of a body at which its contacts are found; see fluid_collisions.kernel.

#include <bifold/fluid_bodies.hpp>

#include <cstdint>
#include <vector>

#include "algorithms/fluid/walls/solid.hpp"

namespace bifold::detail {

struct Feeler {
  Point3f arm{};
  std::uint32_t wall = 0;
  Point3f grip{};
  std::uint32_t other = 0;
  Point3f last{};
  std::uint32_t has_crossed = 0;
};

/// About half a spacing apart, along the edges at which the body's surface bends. A floating body
/// also has them at its other vertices.
std::vector<Feeler> feelers_of(const FluidBody& body, const Solid& solid, std::uint32_t wall,
                               float spacing);

}  // namespace bifold::detail
