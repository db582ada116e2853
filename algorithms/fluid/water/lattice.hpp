#pragma once

#include <bifold/fluid_water.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace bifold::detail {

/// A block's cells along one axis.
struct LatticeAxis {
  double low, pitch;
  std::size_t count;

  [[nodiscard]] double high() const { return low + (pitch * static_cast<double>(count)); }
  [[nodiscard]] double middle(std::size_t cell) const {
    return low + (pitch * (static_cast<double>(cell) + 0.5));
  }
};

using LatticeAxes = std::array<LatticeAxis, 3>;

inline std::array<double, 3> coordinates_of(const Point3f& p) { return {p.x, p.y, p.z}; }

/// As `water_lattice`, for options that have been checked.
LatticeAxes lattice_axes(std::string_view call, const Box3f& water, float spacing,
                         const FluidOptions& fluid);

}  // namespace bifold::detail
