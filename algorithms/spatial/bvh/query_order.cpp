#include "algorithms/spatial/bvh/query_order.hpp"

#include <bifold/sort.hpp>

#include "algorithms/spatial/bvh/programs.hpp"

namespace bifold::detail {

template <class Point>
Span<u32> query_order(Queue& queue, const BasicBvh<Point>& tree, const Items& queries,
                      const ItemLength& length, QueryKey key, bool coherent) {
  const std::size_t n = queries.count();
  if (coherent || n < bvh_tuning::sort_queries_from) return {};
  const Span<u32> order = scratch_span<u32>(queue, n);
  const Span<u32> keys = scratch_span<u32>(queue, n);
  const InternalProgram& program = internal_program(queue, QueryOrderVariant<Point>{});
  const auto find_keys =
      program
          .kernel<BvhState, Span<const RealOf<Point>>, u32, ItemLength, u32, Span<u32>, Span<u32>>(
              key == QueryKey::ray ? "key_rays" : "key_positions");
  find_keys(queue, n, BvhAccess::state(tree), queries.numbers<RealOf<Point>>(), queries.stride,
            length, n, keys, order);
  sort(queue, type_of<u32>, {SpanAccess::region(keys)}, List{SpanAccess::region(order)},
       {.begin_bit = 32 - (key == QueryKey::ray ? bvh_tuning::ray_key_bits
                                                : bvh_tuning::position_key_bits)});
  return order;
}

template Span<u32> query_order(Queue&, const Bvh&, const Items&, const ItemLength&, QueryKey, bool);
template Span<u32> query_order(Queue&, const BasicBvh<Point3d>&, const Items&, const ItemLength&,
                               QueryKey, bool);

}  // namespace bifold::detail
