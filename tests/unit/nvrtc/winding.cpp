#include "algorithms/spatial/bvh/winding/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE_TEMPLATE("winding numbers and signed distances compile", Point, Point3f, Point3d) {
  check_compiles(BoundaryVariant<Point>::spec(), {"match_edges", "list_edges", "fit_clusters"});
  check_compiles(WindingVariant<Point>::spec(), {"wind_by_items", "wind_by_groups"});
}

}  // namespace
}  // namespace bifold::detail
