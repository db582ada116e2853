#include <bifold/bvh_queries.hpp>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "algorithms/spatial/bvh/recipes.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold {
namespace detail {
namespace {

template <class... More>
void answer(const Checks& check, Queue& queue, Batch batch, const Bvh& tree, const Items& queries,
            const Region& results, bool coherent, const More&... more) {
  const bool rays = batch != Batch::closest_point;
  const std::string_view name = rays ? "the ray span" : "the point span";
  check.on_device(BvhAccess::named(tree));
  check_items(check, name, queries);
  const Region whole{queries.words.allocation, queries.words.offset, queries.count(),
                     queries.stride * sizeof(float)};
  Spans spans{check};
  spans.reads(name, {whole});
  spans.writes("the output", {results});
  check.fits_32_bits({name, whole});
  if (whole.count == 0) return;

  check.naming_the_call([&] {
    const KernelState& kernel =
        builtin(queue, bvh_batch_recipe, {static_cast<std::size_t>(batch)}).front();
    const Scratch order =
        query_order(queue, tree, queries, rays ? Keyed::as_rays : Keyed::by_place, coherent);
    run(queue, kernel, walking_range(kernel, whole.count), argument_of(tree), whole, order.region(),
        static_cast<std::uint32_t>(whole.count), results, more...);
  });
}

}  // namespace

ProgramSpec bvh_batch_recipe(const RecipeKey& key) {
  return {kernel_file("algorithms/spatial/bvh/bvh_batches.kernel"),
          {.defines = {{"QUERY", cat(key[0])}}},
          {"answer"}};
}

}  // namespace detail

void first_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
               const Span<RayHit>& hits, const RayOptions& options) {
  detail::answer({"first_hit", queue}, queue, detail::Batch::first_hit, tree,
                 detail::items_of(rays), detail::SpanAccess::region(hits), options.coherent);
}

void any_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
             const Span<std::uint8_t>& hits, const RayOptions& options) {
  detail::answer({"any_hit", queue}, queue, detail::Batch::any_hit, tree, detail::items_of(rays),
                 detail::SpanAccess::region(hits), options.coherent);
}

void closest_point(Queue& queue, const Bvh& tree, const PointSpan& points,
                   const Span<ClosestPoint>& results, const ClosestPointOptions& options) {
  const detail::Checks check{"closest_point", queue};
  if (!detail::in_default_arithmetic([&] { return options.max_distance >= 0; })) {
    check.refuse("max_distance is ", std::to_string(options.max_distance),
                 ", but must be 0 or more");
  }
  const detail::Items items = detail::GeometryAccess::items(points);
  detail::answer(check, queue, detail::Batch::closest_point, tree, items,
                 detail::SpanAccess::region(results), options.coherent, items.stride,
                 options.max_distance);
}

}  // namespace bifold
