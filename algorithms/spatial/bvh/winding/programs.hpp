#pragma once

// The programs for winding numbers. Each variant is a template over the tree's kind of point.

#include "algorithms/spatial/bvh/programs.hpp"

namespace bifold::detail {

template <class Point>
struct BoundaryVariant {
  bool operator==(const BoundaryVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return bvh_spec<Point>("algorithms/spatial/bvh/winding/find_boundary.kernel");
  }
};

template <class Point>
struct WindingVariant {
  bool distances = false;  ///< For signed distances, and not for winding numbers.

  bool operator==(const WindingVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/winding/winding_batches.kernel");
    made.define({{"DISTANCES", distances ? "1" : "0"}});
    return made;
  }
};

}  // namespace bifold::detail
