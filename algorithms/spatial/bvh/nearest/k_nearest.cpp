#include <bifold/nearest.hpp>
#include <bifold/sort.hpp>

#include <bit>
#include <string_view>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/nearest/programs.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "algorithms/spatial/bvh/run_batch.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold {
namespace detail {
namespace {

void check_cloud(const Checks& check, const BvhState& cloud) {
  check.on_device(named("the tree", cloud.storage));
  if (cloud.kind == PrimitiveKind::points || cloud.primitives == 0) return;
  check.refuse("the tree holds ", cloud.kind == PrimitiveKind::boxes ? "boxes" : "triangles",
               ", but must hold points; build it with of_points");
}

// By division, since the product of k and the queries may overflow.
void check_places(const Checks& check, std::string_view name, std::size_t places,
                  std::size_t queries, std::size_t k) {
  if (queries == 0 ? places == 0 : places % queries == 0 && places / queries == k) return;
  check.refuse(name, " holds ", counted(places, "element"), ", but needs ", k,
               " for each query, and the point span has ", queries);
}

/// As `query_order`, and then by the bucket that each search starts in. The first sort makes the
/// descents to those buckets coherent.
template <class Point>
Span<u32> order_by_bucket(Queue& queue, const InternalProgram& program,
                          const BasicBvh<Point>& cloud, const Items& queries, const ItemLength& n,
                          bool coherent) {
  using Numbers = Span<const RealOf<Point>>;
  const Span<u32> order = query_order(queue, cloud, queries, n, QueryKey::position, coherent);
  const auto leaf_bits = static_cast<int>(std::bit_width(cloud.size()));
  if (order.empty() || leaf_bits <= nearest_tuning::unsorted_leaf_bits) return order;

  const Span<u32> keys = scratch_span<u32>(queue, order.size());
  program.kernel<BvhState, Numbers, u32, ItemLength, Span<const u32>, u32, Span<u32>>(
      "key_buckets")(queue, order.size(), BvhAccess::state(cloud), queries.numbers<RealOf<Point>>(),
                     queries.stride, n, order, order.size(), keys);
  sort(queue, type_of<u32>, {SpanAccess::region(keys)}, List{SpanAccess::region(order)},
       {.begin_bit = nearest_tuning::unsorted_leaf_bits, .end_bit = leaf_bits});
  return order;
}

}  // namespace
}  // namespace detail

template <class Point>
void k_nearest(Queue& queue, const BasicBvh<Point>& cloud, const detail::PointsOf<Point>& queries,
               std::size_t k, const Span<std::uint32_t>& indices,
               const Span<RealOf<Point>>& distances,
               const std::type_identity_t<BasicNearestOptions<Point>>& options) {
  using namespace detail;
  using Real = RealOf<Point>;
  const Checks check{"k_nearest", queue};
  const Items items = GeometryAccess::items(queries);
  const std::size_t places = items.count();
  check_cloud(check, BvhAccess::state(cloud));
  check_items(check, "the point span", items);
  check.fits_32_bits({"the point span", items.list().elements});
  check_places(check, "the index span", indices.size(), places, k);
  if (!distances.empty()) check_places(check, "the distance span", distances.size(), places, k);
  check_max_distance(check, options.max_distance);
  Spans spans{check};
  spans.also_reads("the point span", items.list());
  spans.also_writes("the index span", {SpanAccess::region(indices)});
  spans.also_writes("the distance span", {SpanAccess::region(distances)});

  spans.run(queue, [&] {
    if (indices.empty()) return;
    const InternalProgram& program = internal_program(queue, NearestVariant<Point>::for_k(k));
    const auto search = program.kernel<BvhState, Span<const Real>, u32, ItemLength, Span<const u32>,
                                       u32, u64, Real, Span<u32>, Span<Real>>("k_nearest");
    const ItemLength n = length_of(check, queue, items);
    const Span<u32> order = order_by_bucket(queue, program, cloud, items, n, options.coherent);
    search(queue, traversal_range(queue, search, places), BvhAccess::state(cloud),
           items.numbers<Real>(), items.stride, n, order, places, k, options.max_distance, indices,
           distances);
  });
}

template void k_nearest(Queue&, const Bvh&, const PointSpan&, std::size_t,
                        const Span<std::uint32_t>&, const Span<float>&, const NearestOptions&);
template void k_nearest(Queue&, const BasicBvh<Point3d>&, const BasicPointSpan<Point3d>&,
                        std::size_t, const Span<std::uint32_t>&, const Span<double>&,
                        const BasicNearestOptions<Point3d>&);

}  // namespace bifold
