#include "algorithms/spatial/neighbors/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

#include "algorithms/spatial/geometry/items.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

namespace dialect {

using u32 = std::uint32_t;
using std::max, std::min;
constexpr u32 clz(u32 bits) { return static_cast<u32>(std::countl_zero(bits)); }
constexpr u32 mul_hi(u32 a, u32 b) { return static_cast<u32>((std::uint64_t{a} * b) >> 32U); }

#define DEVICE constexpr
#include "algorithms/spatial/neighbors/table_sizes.kernel"
#undef DEVICE

}  // namespace dialect

constexpr unsigned most_cells_per_radius = 4;

/// Whether no two cells of one search share a slot, in any hashed table that claims so.
constexpr bool hash_parts_nearby_cells() {
  constexpr std::uint32_t apart = (2 * most_cells_per_radius) + 1;  // at most, along each axis
  for (std::uint32_t slots = 1; slots != 0; slots *= 2) {
    if (!dialect::parts_nearby_cells(slots)) continue;
    for (std::uint32_t z = 0; z <= apart; ++z) {
      for (std::uint32_t y = 0; y <= 2 * apart; ++y) {
        const std::uint32_t between_rows =
            ((y - apart) * dialect::hashed_stride_y(slots)) + (z * dialect::hashed_stride_z(slots));
        if ((y != apart || z != 0) && (between_rows + apart) % slots <= 2 * apart) return false;
      }
    }
  }
  return true;
}
static_assert(hash_parts_nearby_cells());

struct Limits {
  int radius_exponent;     ///< So that a squared radius is a normal number, with room to spare.
  double cells_in_period;  ///< Finer ones would be lost in the rounding of images.
  double furthest_cell;    ///< Of even width. Numbers this large are further apart than a radius.
};

template <class Real>
constexpr Limits limits =
    sizeof(Real) == sizeof(float) ? Limits{60, 0x1p20, 0x1p29} : Limits{480, 0x1p49, 0x1p58};

constexpr double most_dense_cells = 0x1p31;
constexpr double most_dense_along_an_axis = 0x1p20;

// Points this far outside the domain count as in its outermost cells. It is more than one radius,
// so that a search from within the domain has only the inner table to go through.
constexpr int radii_to_the_fence = 2;

template <class Real>
void check_request(const Checks& check, const GridRequest<Real>& request) {
  const Real radius = request.radius;
  const int exponent = limits<Real>.radius_exponent;
  if (!(radius >= std::ldexp(1.0, -exponent)) || radius > std::ldexp(1.0, exponent)) {
    check.refuse("the radius is ", shown(radius), ", but must be from 2^-", exponent, " to 2^",
                 exponent);
  }
  if (request.cells_per_radius < 1 || request.cells_per_radius > most_cells_per_radius) {
    check.refuse("cells_per_radius is ", request.cells_per_radius, ", but must be from 1 to ",
                 most_cells_per_radius);
  }
  for (std::size_t axis = 0; axis < request.dimensions; ++axis) {
    const std::string_view name = std::string_view{"xyz"}.substr(axis, 1);
    const auto [low, high, periodic] = request.axes.at(axis);
    if (!request.has_domain) {
      if (periodic) check.refuse(name, " is periodic, but there is no domain to repeat; give one");
      continue;
    }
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

template <class Real>
CellAxis<Real> periodic_axis(Real low, Real high, double side) {
  constexpr Real slack = 8 * std::numeric_limits<Real>::epsilon();
  const Real period = high - low;
  const double count = std::clamp(std::floor(period / side), 1.0, limits<Real>.cells_in_period);
  CellAxis<Real> axis{};
  axis.origin = low;
  axis.side = static_cast<Real>(period / count);
  axis.per_cell = static_cast<Real>(count / period);
  axis.highest = static_cast<Real>(count - 1);
  axis.end = high;
  axis.period = period;
  axis.margin = (slack * std::abs(low)) + (slack * std::abs(high));
  return axis;
}

template <class Real>
CellAxis<Real> open_axis(Real origin, double side, double lowest, double highest) {
  CellAxis<Real> axis{};
  axis.origin = origin;
  axis.side = static_cast<Real>(side);
  axis.per_cell = static_cast<Real>(1 / side);
  axis.lowest = static_cast<Real>(lowest);
  axis.highest = static_cast<Real>(highest);
  return axis;
}

template <class Real>
GridHeader<Real> lay_out_cells(const GridRequest<Real>& request) {
  constexpr Real endless = std::numeric_limits<Real>::infinity();
  const double side = double{request.radius} / request.cells_per_radius;
  GridHeader<Real> plan{};
  plan.inner.radius = plan.outer.radius = request.radius;

  bool can_be_dense = request.has_domain;
  double cells = 1;
  for (std::size_t axis = 0; axis < request.dimensions; ++axis) {
    const auto [low, high, periodic] = request.axes.at(axis);
    CellAxis<Real>& inner = plan.inner.axes.at(axis);
    CellAxis<Real>& outer = plan.outer.axes.at(axis);
    if (periodic) {
      inner = outer = periodic_axis(low, high, side);
      plan.inner.periodic = plan.outer.periodic = 1;
    } else {
      inner = open_axis(low, side, 0,
                        std::min(std::floor((high - low) / side), most_dense_along_an_axis));
      outer = open_axis<Real>(0, side, -limits<Real>.furthest_cell, limits<Real>.furthest_cell);
    }
    plan.fence_low.at(axis) = periodic ? -endless : low - (radii_to_the_fence * request.radius);
    plan.fence_high.at(axis) = periodic ? endless : high + (radii_to_the_fence * request.radius);

    if (can_be_dense) inner.stride = static_cast<std::uint32_t>(cells);
    cells *= inner.highest + 1;
    can_be_dense =
        can_be_dense && inner.highest < most_dense_along_an_axis && cells <= most_dense_cells;
  }
  if (can_be_dense) {
    plan.inner.slots = static_cast<std::uint32_t>(cells);
  } else {
    plan.fence_low[0] = endless;
    plan.fence_high[0] = -endless;
  }
  return plan;
}

}  // namespace

template <class Real>
GridHeader<Real> plan_cells(const Checks& check, const GridRequest<Real>& request) {
  return in_default_arithmetic([&] {
    check_request(check, request);
    return lay_out_cells(request);
  });
}

template <class Real>
std::uint32_t most_slots(const GridHeader<Real>& plan, std::uint32_t points) {
  const bool is_open =
      std::ranges::any_of(plan.outer.axes, [](const auto& axis) { return axis.lowest < 0; });
  return dialect::table_sizes(plan.inner.slots, is_open, points).all;
}

template GridHeader<float> plan_cells(const Checks&, const GridRequest<float>&);
template GridHeader<double> plan_cells(const Checks&, const GridRequest<double>&);
template std::uint32_t most_slots(const GridHeader<float>&, std::uint32_t);
template std::uint32_t most_slots(const GridHeader<double>&, std::uint32_t);

}  // namespace bifold::detail
