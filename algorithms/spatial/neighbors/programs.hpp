#pragma once

// The neighbour search's programs.

#include <cstddef>
#include <string_view>

#include "algorithms/spatial/geometry/items.hpp"
#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

/// The kind of point that a program is built for.
struct GridSpace {
  std::size_t dimensions = 3;
  std::size_t real_size = sizeof(float);

  bool operator==(const GridSpace&) const = default;
  [[nodiscard]] ProgramSpec spec_of(std::string_view file) const {
    return spec_in_space(file, cat(dimensions, real_size == sizeof(float) ? "f" : "d"));
  }
};

struct GridBuildVariant {
  GridSpace space = {};

  bool operator==(const GridBuildVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return space.spec_of("algorithms/spatial/neighbors/grid_build.kernel");
  }
};

struct NeighborRowsVariant {
  GridSpace space = {};

  bool operator==(const NeighborRowsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return space.spec_of("algorithms/spatial/neighbors/neighbor_rows.kernel");
  }
};

}  // namespace bifold::detail
