#include <bifold/bvh_queries.hpp>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {

template <>
inline constexpr std::string_view dialect_name<RayHit> = "RayHit";
template <>
inline constexpr std::string_view dialect_name<ClosestPoint> = "ClosestPoint";

namespace {

/// Runs the kernel that is named as the call is. It reads the queries as elements of type `Query`,
/// and takes `more` after the arguments that all these kernels share.
template <class Query, class Result, class... More>
void run_batch(const Checks& check, Queue& queue, BatchQuery query, const Bvh& tree,
               const Items& queries, const Span<Result>& results, bool coherent,
               const More&... more) {
  const bool rays = query != BatchQuery::closest_point;
  const std::string_view name = rays ? "the ray span" : "the point span";
  check.on_device(BvhAccess::named(tree));
  check_items(check, name, queries);
  const Region whole{queries.words.allocation, queries.words.offset, queries.count(),
                     queries.stride * sizeof(float)};
  Spans spans{check};
  spans.reads(name, {whole});
  spans.writes("the output", {SpanAccess::region(results)});
  check.fits_32_bits({name, whole});

  spans.run(queue, [&] {
    if (whole.count == 0) return;
    const auto kernel =
        internal_program(queue, BvhBatchVariant{.query = query})
            .kernel<Bvh, Span<const Query>, Span<const u32>, u32, Span<Result>, More...>(
                check.call());
    const Span<u32> order =
        query_order(queue, tree, queries, rays ? QueryKey::ray : QueryKey::position, coherent);
    kernel(queue, traversal_range(queue, kernel, whole.count), tree,
           typed_span<const Query>(queries.words), order, whole.count, results, more...);
  });
}

}  // namespace
}  // namespace detail

void first_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
               const Span<RayHit>& hits, const RayOptions& options) {
  detail::run_batch<Ray3f>({"first_hit", queue}, queue, detail::BatchQuery::first_hit, tree,
                           detail::items_of(rays), hits, options.coherent);
}

void any_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
             const Span<std::uint8_t>& hits, const RayOptions& options) {
  detail::run_batch<Ray3f>({"any_hit", queue}, queue, detail::BatchQuery::any_hit, tree,
                           detail::items_of(rays), hits, options.coherent);
}

void closest_point(Queue& queue, const Bvh& tree, const PointSpan& points,
                   const Span<ClosestPoint>& results, const ClosestPointOptions& options) {
  const detail::Checks check{"closest_point", queue};
  if (!detail::in_default_arithmetic([&] { return options.max_distance >= 0; })) {
    check.refuse("max_distance is ", std::to_string(options.max_distance),
                 ", but must be 0 or more");
  }
  const detail::Items items = detail::GeometryAccess::items(points);
  detail::run_batch<float>(check, queue, detail::BatchQuery::closest_point, tree, items, results,
                           options.coherent, items.stride, options.max_distance);
}

}  // namespace bifold
