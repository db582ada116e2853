#include <bifold/signed_distance.hpp>

#include <string>
#include <tuple>

#include "algorithms/spatial/bvh/cylinders.hpp"
#include "algorithms/spatial/bvh/run_batch.hpp"
#include "algorithms/spatial/bvh/winding/boundary.hpp"
#include "algorithms/spatial/bvh/winding/programs.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

/// Runs the kernel that is named as the call is. `last_arguments()` gives a tuple of those that
/// only this kernel takes.
template <class Point, class LastArguments>
void run_winding_batch(const Checks& check, Queue& queue, WindingVariant<Point> variant,
                       const BasicBvh<Point>& tree, const Items& points,
                       const ListArgument<RealOf<Point>>& results, bool coherent,
                       const LastArguments& last_arguments) {
  using Real = RealOf<Point>;
  const BvhState& state = BvhAccess::state(tree);
  if (state.kind != PrimitiveKind::triangles) {
    check.refuse("the tree holds ", state.kind == PrimitiveKind::boxes ? "boxes" : "points",
                 ", but only a mesh of triangles has an inside");
  }
  const auto work = [&](const ItemLength& n, const Span<u32>& order) {
    const Span<u8> boundary = boundary_for(queue, tree);
    const auto launch = [&]<class... Last>(const Last&... last) {
      const InternalProgram& program = internal_program(queue, variant);
      const auto kernel =
          program.kernel<BvhState, Span<const u8>, Span<const Real>, u32, ItemLength,
                         Span<const u32>, u32, Span<Real>, Last...>(check.call());
      kernel(queue, traversal_range(queue, kernel, points.count()), state, boundary,
             points.numbers<Real>(), points.stride, n, order, points.count(), results.span,
             last...);
    };
    std::apply(launch, last_arguments());
  };
  run_batch(check, queue, tree, QueryKey::position, points, list_in(results), coherent, work);
}

}  // namespace
}  // namespace detail

using detail::ListOf;

template <class Point>
void winding_number(Queue& queue, const BasicBvh<Point>& mesh,
                    const detail::PointsOf<Point>& points, const ListOf<RealOf<Point>>& numbers,
                    const WindingNumberOptions& options) {
  using namespace detail;
  const Checks check{"winding_number", queue};
  if (!in_default_arithmetic([&] { return options.resolution >= 0 && options.resolution <= 1; }))
    check.refuse("resolution is ", std::to_string(options.resolution), ", but must be from 0 to 1");
  const auto resolution =
      in_default_arithmetic([&] { return static_cast<RealOf<Point>>(options.resolution); });
  run_winding_batch(check, queue, {.distances = false}, mesh, GeometryAccess::items(points),
                    numbers, options.coherent, [&] { return std::tuple{resolution}; });
}

template <class Point>
void signed_distance(Queue& queue, const BasicBvh<Point>& mesh,
                     const detail::PointsOf<Point>& points, const ListOf<RealOf<Point>>& distances,
                     const std::type_identity_t<BasicClosestPointOptions<Point>>& options) {
  using namespace detail;
  const Checks check{"signed_distance", queue};
  check_max_distance(check, options.max_distance);
  const Items items = GeometryAccess::items(points);
  const auto last_arguments = [&] {
    const Span<const QuadOf<Point>> cylinders =
        cylinders_for(queue, mesh, items.count(), options.max_distance < float_infinity);
    return std::tuple{options.max_distance, cylinders};
  };
  run_winding_batch(check, queue, {.distances = true}, mesh, items, distances, options.coherent,
                    last_arguments);
}

template void winding_number(Queue&, const Bvh&, const PointSpan&, const ListOf<float>&,
                             const WindingNumberOptions&);
template void winding_number(Queue&, const BasicBvh<Point3d>&, const BasicPointSpan<Point3d>&,
                             const ListOf<double>&, const WindingNumberOptions&);
template void signed_distance(Queue&, const Bvh&, const PointSpan&, const ListOf<float>&,
                              const ClosestPointOptions&);
template void signed_distance(Queue&, const BasicBvh<Point3d>&, const BasicPointSpan<Point3d>&,
                              const ListOf<double>&, const BasicClosestPointOptions<Point3d>&);

}  // namespace bifold
