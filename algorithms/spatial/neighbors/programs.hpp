#pragma once

// The neighbour search's programs.

#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

struct GridBuildVariant {
  bool operator==(const GridBuildVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/neighbors/grid_build.kernel")};
  }
};

struct NeighborRowsVariant {
  bool operator==(const NeighborRowsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/neighbors/neighbor_rows.kernel")};
  }
};

}  // namespace bifold::detail
