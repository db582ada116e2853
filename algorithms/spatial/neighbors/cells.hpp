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

struct CellAxis {
  float origin, side, per_cell, lowest, highest;
  float end, period, margin;
  std::uint32_t stride;
};

struct alignas(16) Cells {
  std::array<CellAxis, 3> axes;
  float radius;
  std::uint32_t slots;
  std::uint32_t hashed;
  std::uint32_t periodic;
  std::uint32_t unused = 0;
};

template <>
inline constexpr std::string_view dialect_name<Cells> = "bf_Cells";

/// Refuses options that make no grid.
Cells cells_for(const Checks& check, std::size_t points, float radius,
                const NeighborGridOptions& options);

struct GridAccess {
  static Span<std::byte>& storage(NeighborGrid& grid) noexcept { return grid.storage_; }
  static std::uint32_t& size(NeighborGrid& grid) noexcept { return grid.size_; }
  static Named named(const NeighborGrid& grid) noexcept {
    return {"the grid", SpanAccess::region(grid.storage_)};
  }
};

}  // namespace bifold::detail
