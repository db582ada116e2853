#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the BVH compiles") {
  check_compiles(BvhBuildVariant::spec(), {"find_frame", "encode", "link", "fit_tiles",
                                           "join_blocks", "fit_spanning", "read_bounds"});
  check_compiles(QueryOrderVariant::spec(), {"key_positions", "key_rays"});
  check_compiles(BvhBatchVariant{BatchQuery::first_hit}.spec(), {"first_hit"});
  check_compiles(BvhBatchVariant{BatchQuery::any_hit}.spec(), {"any_hit"});
  check_compiles(BvhBatchVariant{BatchQuery::closest_point}.spec(), {"closest_point"});
  check_compiles(BvhRowsVariant{RowQuery::boxes}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant{RowQuery::spheres}.spec(), {"overlap_rows"});
  check_compiles(BvhRowsVariant{RowQuery::leaves}.spec(), {"pair_rows"});
}

TEST_CASE("the neighbour search compiles") {
  check_compiles(GridBuildVariant::spec(), {"find_slots", "store_points", "find_starts"});
  check_compiles(NeighborRowsVariant::spec(), {"count_rows", "list_rows"});
  check_compiles(RowSegmentsVariant::spec(), {"find_segments"});
}

}  // namespace
}  // namespace bifold::detail
