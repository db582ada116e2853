#pragma once

// A wall's state on the device, as in fluid_solids.kernel.

#include <bifold/fluid_bodies.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace bifold::detail {

// NOLINTNEXTLINE(performance-enum-size): it is a word of the kernels' struct
enum class SolidKind : std::uint32_t { at_rest, prescribed, floating };

struct Solid {
  FluidPose pose;
  Point3f acceleration{}, angular_acceleration{};
  Point3f lost_position{};
  std::array<float, 4> lost_rotation{};
  float skin = 0;
  SolidKind kind = SolidKind::at_rest;
};

inline Solid solid_at(const Point3f& center) { return {{center, center, {0, 0, 0, 1}, {}, {}}}; }

/// Of the loads, for each wall.
inline constexpr std::size_t load_cells = 33;

}  // namespace bifold::detail
