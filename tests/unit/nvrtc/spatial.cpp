#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE_TEMPLATE("the BVH compiles", Point, Point3f, Point3d) {
  check_compiles(BvhBuildVariant<Point>::spec(),
                 {"find_frame", "encode", "find_runs", "encode_in_runs", "restore_codes", "link",
                  "fit_tiles", "join_blocks", "fit_spanning", "read_bounds"});
  check_compiles(CylinderVariant<Point>::spec(), {"fit_to_triangles", "fit_to_cylinders"});
  check_compiles(QueryOrderVariant<Point>::spec(), {"key_positions", "key_rays"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::first_hit}.spec(), {"first_hit"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::any_hit}.spec(), {"any_hit"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::closest_point}.spec(), {"closest_point"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::boxes}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::spheres}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::leaves}.spec(), {"pair_rows"});
}

TEST_CASE("the BVH's merge sort compiles") {
  check_compiles(CodeSortVariant::spec(), {"sort_tiles", "merge_runs"});
}

TEST_CASE("the neighbour search compiles") {
  for (const GridSpace space : {GridSpace{3, 4}, {3, 8}, {2, 4}, {2, 8}}) {
    check_compiles(GridBuildVariant{space}.spec(), {"find_slots", "store_points", "find_starts"});
    check_compiles(NeighborRowsVariant{space}.spec(), {"count_rows", "list_rows"});
  }
  check_compiles(ItemCountVariant::spec(), {"count_items"});
  check_compiles(RowSegmentsVariant::spec(), {"find_segments"});
}

}  // namespace
}  // namespace bifold::detail
