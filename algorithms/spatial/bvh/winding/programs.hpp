#pragma once

// The programs for winding numbers. Each variant is a template over the tree's kind of point.

#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/winding/tuning.hpp"

namespace bifold::detail {

template <class Point>
struct BoundaryVariant {
  bool operator==(const BoundaryVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/winding/find_boundary.kernel");
    made.define({{"TILE", cat(winding_tuning::tile_leaves)},
                 {"TILE_SLOTS", cat(winding_tuning::tile_slots)}});
    return made;
  }
};

template <class Point>
struct WindingVariant {
  bool operator==(const WindingVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/winding/winding_batches.kernel");
    made.define({{"GROUP_SIZE", cat(winding_tuning::group_size)}});
    return made;
  }
};

}  // namespace bifold::detail
