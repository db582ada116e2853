#include <bifold/shapes.hpp>

#include "harness/harness.hpp"

namespace conformance::shapes {
namespace {

TEST_SUITE_BEGIN("spatial/shapes");

TEST_CASE("the shapes of f64 and of two dimensions have the host's layouts, and their arithmetic") {
  struct Shapes {
    bf::Ray3d ray;
    bf::Sphere3d sphere;
    bf::Box3d box;
    bf::Box2d rectangle;
    bf::Box2f small;
    bool operator==(const Shapes&) const = default;
  };
  const bf::Program program{device(), R"(
    #include <bifold/shapes.kernel>
    typedef struct { Ray3d ray; Sphere3d sphere; Box3d box; Box2d rectangle; Box2f small; } Shapes;
    KERNEL void set(GLOBAL Shapes* out) {
      const Point3d a = make_Point3d(2, 3, 6), b = make_Point3d(0x1p-40, 0, 1);
      const Point2d c = make_Point2d(3, 4);
      const Point2f d = make_Point2f(5, 12);
      out->ray = make_Ray3d(point_add(a, b), point_cross(a, b), point_length(a), point_dot(a, b));
      out->sphere = make_Sphere3d(point_subtract(a, b), point_length(c));
      out->box = make_Box3d(b, point_scale(a, 2));
      out->rectangle = make_Box2d(c, point_add(c, c));
      out->small = make_Box2f(d, point_scale(d, point_length(d)));
    })"};
  bf::Queue queue{device()};
  bf::Buffer<Shapes> out{queue, 1};
  program.kernel<bf::Span<Shapes>>("set")(queue, 1, out);
  constexpr double e = 0x1p-40;
  CHECK(bf::to_host(queue, out).front() ==
        Shapes{{{2 + e, 3, 7}, {3, (6 * e) - 2, -3 * e}, 7, 6 + (2 * e)},
               {{2 - e, 3, 5}, 5},
               {{e, 0, 1}, {4, 6, 12}},
               {{3, 4}, {6, 8}},
               {{5, 12}, {65, 156}}});
}

TEST_CASE("the older includes leave the names of the other shapes and searches free") {
  CHECK(result_of(bf::Program{device(), R"(
    #include <bifold/bvh.kernel>
    #include <bifold/neighbors.kernel>
    #if defined(BVH_FOR_NEAREST) || defined(Box3d) || defined(Point2f)
    #error a new name is exposed
    #endif
    typedef i32 Point2f, Box2d, Box3d, Ray3d, NeighborGrid3d, Neighbor2f, NearPoint;
    KERNEL void set(GLOBAL i32* out) { *out = (NearPoint)(NeighborGrid3d)7; })"}) == 7);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::shapes
