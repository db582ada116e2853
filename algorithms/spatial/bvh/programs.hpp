#pragma once

// The BVH's programs.

#include <cstdint>

#include "algorithms/spatial/bvh/tuning.hpp"
#include "hal/compiler/program_spec.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct BvhBuildVariant {
  bool operator==(const BvhBuildVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/bvh/bvh_build.kernel"),
            {.defines = {{"SAMPLES", cat(bvh_tuning::frame_samples)},
                         {"TILE", cat(bvh_tuning::tile_leaves)},
                         {"SMALLEST_BLOCK", cat(bvh_tuning::smallest_block)},
                         {"FAN_OUT", cat(bvh_tuning::block_fan_out)},
                         {"SPANNING_ITEMS", cat(bvh_tuning::spanning_items)}}}};
  }
};

struct QueryOrderVariant {
  bool operator==(const QueryOrderVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/bvh/query_order.kernel")};
  }
};

/// The numbers are those of bvh_batches.kernel.
enum class BatchQuery : std::uint8_t { first_hit, any_hit, closest_point };

/// Each query has a program of its own, so that a first call compiles only what it runs.
struct BvhBatchVariant {
  BatchQuery query = BatchQuery::first_hit;

  bool operator==(const BvhBatchVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/spatial/bvh/bvh_batches.kernel"),
            {.defines = {{"QUERY", cat(static_cast<int>(query))}}}};
  }
};

enum class RowQuery : std::uint8_t { boxes, spheres, leaves };

struct BvhRowsVariant {
  RowQuery query = RowQuery::boxes;

  bool operator==(const BvhRowsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made{kernel_file("algorithms/spatial/bvh/bvh_rows.kernel")};
    if (query != RowQuery::leaves)
      made.define({{"Query", query == RowQuery::boxes ? "Box3f" : "Sphere3f"}});
    return made;
  }
};

}  // namespace bifold::detail
