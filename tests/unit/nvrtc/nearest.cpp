#include "algorithms/spatial/bvh/nearest/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the search for nearest points compiles") {
  check_compiles(LowestIndicesVariant::spec(), {"make_level", "find_lowest"});
  check_compiles(NearestVariant<Point3f>::for_k(1).spec(), {"key_buckets", "k_nearest"});
  check_compiles(NearestVariant<Point3d>::for_k(100).spec(), {"key_buckets", "k_nearest"});
}

TEST_CASE("one kernel may loop over grids and nearest points of several kinds") {
  check_compiles({{"loops", R"(
    #include <bifold/bvh_nearest.kernel>
    #include <bifold/neighbor_grids.kernel>
    KERNEL void use(Bvh cloud, NeighborGrid2d grid, GLOBAL f64* sum) {
      GRID_FOR_NEIGHBORS(other, grid, make_Point2d(0, 0)) {
        BVH_FOR_NEAREST(near, cloud, make_Point3f(other.offset.x, 0, 0), 20, 1) *sum += near.distance;
      }
    })"}},
                 {"use"});
}

}  // namespace
}  // namespace bifold::detail
