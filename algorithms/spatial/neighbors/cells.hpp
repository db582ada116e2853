#pragma once

#include <bifold/neighbors.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hal/launch/signature.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

// As in grid_layout.kernel.

template <class Real>
struct CellAxis {
  Real origin, side, per_cell, lowest, highest;
  Real end, period, margin;
  std::uint32_t stride;
};

template <class Real>
struct alignas(16) Cells {
  std::array<CellAxis<Real>, 3> axes;
  Real radius;
  std::uint32_t first_slot, slots, hashed, periodic;
};

template <class Real>
struct alignas(16) GridHeader {
  std::array<Real, 3> fence_low, fence_high;
  std::uint32_t size, slots;
  std::array<Real, 3> plain_within;
  Cells<Real> inner, outer;
};

template <class Real>
inline constexpr std::string_view dialect_name<GridHeader<Real>> = "Header";

/// The header, but for what depends on the number of points. Refuses options that make no grid.
template <class Real>
GridHeader<Real> plan_cells(const Checks& check, const GridRequest<Real>& request);

/// Of both tables, for up to that many points.
template <class Real>
std::uint32_t most_slots(const GridHeader<Real>& plan, std::uint32_t points);

}  // namespace bifold::detail
