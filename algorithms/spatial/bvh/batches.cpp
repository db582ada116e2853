#include <bifold/bvh_queries.hpp>

#include "algorithms/spatial/bvh/cylinders.hpp"
#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/run_batch.hpp"
#include "hal/launch/typed_launch.hpp"

namespace bifold {
namespace detail {
namespace {

/// 0 if a batch of that many closest points would not gain by seeds (bvh_batches.kernel).
std::size_t seed_step_for(const Queue& queue, const BvhState& tree, std::size_t queries) {
  const std::size_t least = bvh_tuning::seeds_from_per_unit * queue.device().info().compute_units;
  return tree.kind == PrimitiveKind::triangles && queries >= least ? bvh_tuning::seed_step : 0;
}

/// Runs the kernel that is named as the call is.
template <class Point, class Result>
void cast_rays(const Checks& check, Queue& queue, BatchQuery query, const BasicBvh<Point>& tree,
               const ListArgument<const RayOf<Point>>& rays, const ListArgument<Result>& results,
               const RayOptions& options) {
  const auto cast = [&](const ItemLength& n, const Span<u32>& order) {
    const InternalProgram& program = internal_program(queue, BvhBatchVariant<Point>{query});
    const auto kernel = program.kernel<BvhState, Span<const RayOf<Point>>, ItemLength,
                                       Span<const u32>, u32, Span<Result>>(check.call());
    const std::size_t places = rays.span.size();
    kernel(queue, traversal_range(queue, kernel, places), BvhAccess::state(tree), rays.span, n,
           order, places, results.span);
  };
  run_batch(check, queue, tree, QueryKey::ray, items_in<Point>(rays), list_in(results),
            options.coherent, cast);
}

}  // namespace
}  // namespace detail

using detail::ListOf;

template <class Point>
void first_hit(Queue& queue, const BasicBvh<Point>& tree, const ListOf<const RayOf<Point>>& rays,
               const ListOf<BasicRayHit<Point>>& hits, const RayOptions& options) {
  detail::cast_rays({"first_hit", queue}, queue, detail::BatchQuery::first_hit, tree, rays, hits,
                    options);
}

template <class Point>
void any_hit(Queue& queue, const BasicBvh<Point>& tree, const ListOf<const RayOf<Point>>& rays,
             const ListOf<std::uint8_t>& hits, const RayOptions& options) {
  detail::cast_rays({"any_hit", queue}, queue, detail::BatchQuery::any_hit, tree, rays, hits,
                    options);
}

template <class Point>
void closest_point(Queue& queue, const BasicBvh<Point>& tree, const detail::PointsOf<Point>& points,
                   const ListOf<BasicClosestPoint<Point>>& results,
                   const std::type_identity_t<BasicClosestPointOptions<Point>>& options) {
  using namespace detail;
  using Real = RealOf<Point>;
  const Checks check{"closest_point", queue};
  check_max_distance(check, options.max_distance);
  const Items items = GeometryAccess::items(points);
  const auto search = [&](const ItemLength& n, const Span<u32>& order) {
    const InternalProgram& program =
        internal_program(queue, BvhBatchVariant<Point>{BatchQuery::closest_point});
    const auto kernel =
        program.kernel<BvhState, Span<const Real>, ItemLength, Span<const u32>, u32,
                       Span<BasicClosestPoint<Point>>, u32, Real, Span<const u32x4>, u32, u32>(
            "closest_point");
    const std::size_t places = items.count();
    const auto cylinders =
        cylinders_for(queue, tree, places, options.max_distance < float_infinity);
    const BvhState& state = BvhAccess::state(tree);
    const auto launch = [&](std::size_t step, std::size_t seed_step) {
      kernel(queue, traversal_range(queue, kernel, divide_up(places, step)), state,
             items.numbers<Real>(), n, order, places, results.span, items.stride,
             options.max_distance, cylinders, step, seed_step);
    };
    const std::size_t seed_step = seed_step_for(queue, state, places);
    if (seed_step != 0) launch(seed_step, 0);
    launch(1, seed_step);
  };
  run_batch(check, queue, tree, QueryKey::position, items, list_in(results), options.coherent,
            search);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BIFOLD_INSTANTIATE(Point)                                                            \
  template void first_hit(Queue&, const BasicBvh<Point>&, const ListOf<const RayOf<Point>>&, \
                          const ListOf<BasicRayHit<Point>>&, const RayOptions&);             \
  template void any_hit(Queue&, const BasicBvh<Point>&, const ListOf<const RayOf<Point>>&,   \
                        const ListOf<std::uint8_t>&, const RayOptions&);                     \
  template void closest_point(Queue&, const BasicBvh<Point>&, const BasicPointSpan<Point>&,  \
                              const ListOf<BasicClosestPoint<Point>>&,                       \
                              const BasicClosestPointOptions<Point>&);
// NOLINTEND(bugprone-macro-parentheses)
BIFOLD_INSTANTIATE(Point3f)
BIFOLD_INSTANTIATE(Point3d)
#undef BIFOLD_INSTANTIATE

}  // namespace bifold
