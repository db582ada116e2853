#include "algorithms/spatial/bvh/winding/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE_TEMPLATE("winding numbers and signed distances compile", Point, Point3f, Point3d) {
  check_compiles(BoundaryVariant<Point>::spec(), {"match_edges", "list_edges", "fit_clusters"});
  check_compiles(WindingVariant<Point>{.distances = true}.spec(), {"signed_distance"});
  check_compiles(WindingVariant<Point>{.distances = false}.spec(), {"winding_number"});
}

}  // namespace
}  // namespace bifold::detail
