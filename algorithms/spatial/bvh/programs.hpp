#pragma once

// The BVH's programs. Each variant is a template over the tree's kind of point.

#include <bifold/bvh_queries.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>

#include "algorithms/spatial/bvh/tuning.hpp"
#include "algorithms/spatial/geometry/items.hpp"
#include "hal/compiler/program_spec.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

template <>
inline constexpr std::string_view dialect_name<RayHit> = "RayHit";
template <>
inline constexpr std::string_view dialect_name<ClosestPoint> = "ClosestPoint";
template <>
inline constexpr std::string_view dialect_name<BasicRayHit<Point3d>> = "RayHit3d";
template <>
inline constexpr std::string_view dialect_name<BasicClosestPoint<Point3d>> = "ClosestPoint3d";

/// For a kernel file that includes own_tree.kernel.
template <class Point>
ProgramSpec bvh_spec(std::string_view file) {
  constexpr bool single = std::same_as<Point, Point3f>;
  ProgramSpec made = spec_in_space(file, Space<Point>::suffix);
  made.define({{"Quad", single ? "u32x4" : "u64x4"},
               {"Box", cat(dialect_name<BoxOf<Point>>)},
               {"Sphere", cat(dialect_name<SphereOf<Point>>)},
               {"Ray", cat(dialect_name<RayOf<Point>>)},
               {"Hit", cat(dialect_name<BasicRayHit<Point>>)},
               {"Closest", cat(dialect_name<BasicClosestPoint<Point>>)}});
  return made;
}

template <class Point>
struct BvhBuildVariant {
  static constexpr std::size_t tile_leaves = bvh_tuning::tile_bytes / sizeof(RealOf<Point>);

  bool operator==(const BvhBuildVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/bvh_build.kernel");
    made.define({{"SAMPLES", cat(bvh_tuning::frame_samples)},
                 {"CROWD", cat(bvh_tuning::crowd)},
                 {"TILE", cat(tile_leaves)},
                 {"SMALLEST_BLOCK", cat(bvh_tuning::smallest_block)},
                 {"FAN_OUT", cat(bvh_tuning::block_fan_out)},
                 {"SPANNING_ITEMS", cat(bvh_tuning::spanning_items)}});
    return made;
  }
};

struct CodeSortVariant {
  bool operator==(const CodeSortVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made{kernel_file("algorithms/spatial/bvh/merge_sort/merge_sort.kernel")};
    made.define(
        {{"TILE", cat(bvh_tuning::sort_tile)}, {"SEARCHES", cat(bvh_tuning::sort_searches)}});
    return made;
  }
};

template <class Point>
struct CylinderVariant {
  static constexpr std::size_t most_passes = 7;
  static_assert(std::uint64_t{bvh_tuning::cylinder_leaves}
                    << (most_passes * bvh_tuning::cylinder_fan_out_bits) >=
                1U << 30U);

  bool operator==(const CylinderVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/cylinder_fit.kernel");
    made.define({{"FEW_LEAVES", cat(bvh_tuning::cylinder_leaves)},
                 {"FAN_OUT_BITS", cat(bvh_tuning::cylinder_fan_out_bits)},
                 {"MOST_PASSES", cat(most_passes)},
                 {"TILE", cat(bvh_tuning::cylinder_tile)}});
    return made;
  }
};

template <class Point>
struct QueryOrderVariant {
  bool operator==(const QueryOrderVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return bvh_spec<Point>("algorithms/spatial/bvh/query_order.kernel");
  }
};

/// The numbers are those of bvh_batches.kernel.
enum class BatchQuery : std::uint8_t { first_hit, any_hit, closest_point };

/// Each query has a program of its own, so that a first call compiles only what it runs.
template <class Point>
struct BvhBatchVariant {
  BatchQuery query = BatchQuery::first_hit;

  bool operator==(const BvhBatchVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/bvh_batches.kernel");
    made.define({{"QUERY", cat(static_cast<int>(query))},
                 {"GROUP", cat(bvh_tuning::traversal_group_size)},
                 {"LOCAL_DEPTH", cat(bvh_tuning::local_stack_depth)}});
    return made;
  }
};

enum class RowQuery : std::uint8_t { boxes, spheres, leaves };

template <class Point>
struct BvhRowsVariant {
  RowQuery query = RowQuery::boxes;

  bool operator==(const BvhRowsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/bvh_rows.kernel");
    if (query == RowQuery::boxes) made.define({{"Query", cat(dialect_name<BoxOf<Point>>)}});
    if (query == RowQuery::spheres) made.define({{"Query", cat(dialect_name<SphereOf<Point>>)}});
    return made;
  }
};

}  // namespace bifold::detail
