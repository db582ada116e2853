#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE_TEMPLATE("the BVH compiles", Point, Point3f, Point3d) {
  check_compiles(BvhBuildVariant<Point>::spec(), {"find_frame", "encode", "link", "fit_tiles",
                                                  "join_blocks", "fit_spanning", "read_bounds"});
  check_compiles(CylinderVariant<Point>::spec(), {"fit_to_triangles", "fit_to_cylinders"});
  check_compiles(QueryOrderVariant<Point>::spec(), {"key_positions", "key_rays"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::first_hit}.spec(), {"first_hit"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::any_hit}.spec(), {"any_hit"});
  check_compiles(BvhBatchVariant<Point>{BatchQuery::closest_point}.spec(), {"closest_point"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::boxes}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::spheres}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant<Point>{RowQuery::leaves}.spec(), {"pair_rows"});
}

TEST_CASE("the neighbour search compiles") {
  check_compiles(GridBuildVariant::spec(), {"find_slots", "store_points", "find_starts"});
  check_compiles(NeighborRowsVariant::spec(), {"count_rows", "list_rows"});
  check_compiles(RowSegmentsVariant::spec(), {"find_segments"});
}

}  // namespace
}  // namespace bifold::detail
