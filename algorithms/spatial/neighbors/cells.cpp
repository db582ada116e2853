#include "algorithms/spatial/neighbors/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

constexpr double most_along_an_axis = 0x1p20;
constexpr float furthest_cell = 0x1p29F;
constexpr std::size_t fewest_slots = 4096;
constexpr std::size_t most_slots = std::size_t{1} << 31U;

// The powers of the plastic number's reciprocal: no small sum of their multiples is near a whole
// number, so nearby rows of cells land far apart in the table.
constexpr std::array row_spacings{0.0, 0.7548776662466927, 0.5698402909980532};

std::array<float, 3> along_axes(const Point3f& point) { return {point.x, point.y, point.z}; }

std::string shown(float number) { return (std::ostringstream{} << number).str(); }

void check_options(const Checks& check, float radius, const NeighborGridOptions& options) {
  if (!(radius >= 0x1p-60F) || radius > 0x1p60F)
    check.refuse("the radius is ", shown(radius), ", but must be from 2^-60 to 2^60");
  if (options.cells_per_radius < 1 || options.cells_per_radius > 4)
    check.refuse("cells_per_radius is ", options.cells_per_radius, ", but must be from 1 to 4");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view name = std::string_view{"xyz"}.substr(axis, 1);
    const bool periodic = options.periodic.at(axis);
    if (!options.domain) {
      if (periodic) check.refuse(name, " is periodic, but there is no domain to repeat; give one");
      continue;
    }
    const float low = along_axes(options.domain->low).at(axis);
    const float high = along_axes(options.domain->high).at(axis);
    if (!is_finite(high - low) || high < low)
      check.refuse("the domain's ", name, " goes from ", shown(low), " to ", shown(high),
                   ", but must be finite and not fall");
    if (periodic && high - low <= 2 * radius) {
      check.refuse("the period along ", name, " is ", shown(high - low),
                   ", but must be more than twice the radius of ", shown(radius),
                   ", or a point would be a neighbour twice");
    }
  }
}

CellAxis periodic_axis(float low, float high, double side) {
  const float period = high - low;
  const double count = std::clamp(std::floor(period / side), 1.0, most_along_an_axis);
  const float margin = (0x1p-20F * std::abs(low)) + (0x1p-20F * std::abs(high));
  return {low,
          static_cast<float>(period / count),
          static_cast<float>(count / period),
          0,
          static_cast<float>(count - 1),
          high,
          period,
          margin,
          0};
}

CellAxis open_axis(float origin, double side, double lowest, double highest) {
  return {origin,
          static_cast<float>(side),
          static_cast<float>(1 / side),
          static_cast<float>(lowest),
          static_cast<float>(highest),
          0,
          0,
          0,
          0};
}

Cells lay_out_cells(std::size_t points, float radius, const NeighborGridOptions& options) {
  const double side = double{radius} / options.cells_per_radius;
  Cells cells{{}, radius, 0, 0, std::ranges::count(options.periodic, true) != 0 ? 1U : 0U};

  // A slot for each cell of the domain, if that is in proportion to the points.
  bool fits = options.domain.has_value();
  double slots = 1;
  for (std::size_t axis = 0; options.domain && axis < 3; ++axis) {
    const float low = along_axes(options.domain->low).at(axis);
    const float high = along_axes(options.domain->high).at(axis);
    CellAxis& made = cells.axes.at(axis);
    made = options.periodic.at(axis)
               ? periodic_axis(low, high, side)
               : open_axis(low, side, 0,
                           std::min(std::floor((high - low) / side), most_along_an_axis));
    if (fits) made.stride = static_cast<std::uint32_t>(slots);
    slots *= made.highest + 1;
    fits = fits && made.highest < most_along_an_axis &&
           slots <= static_cast<double>(std::min((4 * points) + fewest_slots, most_slots));
  }
  if (fits) {
    cells.slots = static_cast<std::uint32_t>(slots);
    return cells;
  }

  cells.hashed = 1;
  cells.slots = static_cast<std::uint32_t>(std::bit_ceil(std::max(2 * points, fewest_slots)));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CellAxis& made = cells.axes.at(axis);
    if (!options.periodic.at(axis)) made = open_axis(0, side, -furthest_cell, furthest_cell);
    made.stride = static_cast<std::uint32_t>(row_spacings.at(axis) * cells.slots) | 1U;
  }
  return cells;
}

}  // namespace

Cells cells_for(const Checks& check, std::size_t points, float radius,
                const NeighborGridOptions& options) {
  return in_default_arithmetic([&] {
    check_options(check, radius, options);
    return lay_out_cells(points, radius, options);
  });
}

}  // namespace bifold::detail
