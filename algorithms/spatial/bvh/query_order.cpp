#include "algorithms/spatial/bvh/query_order.hpp"

#include <bifold/sort.hpp>

#include "algorithms/spatial/bvh/programs.hpp"

namespace bifold::detail {

Span<u32> query_order(Queue& queue, const Bvh& tree, const Items& queries, QueryKey key,
                      bool coherent) {
  const std::size_t n = queries.count();
  if (coherent || n < bvh_tuning::sort_queries_from) return {};
  const Span<u32> order = scratch_span<u32>(queue, n);
  const Span<u32> keys = scratch_span<u32>(queue, n);
  const auto find_keys = internal_program(queue, QueryOrderVariant{})
                             .kernel<Bvh, Span<const f32>, u32, u32, Span<u32>, Span<u32>>(
                                 key == QueryKey::ray ? "key_rays" : "key_positions");
  find_keys(queue, n, tree, queries.numbers(), queries.stride, n, keys, order);
  sort(queue, type_of<u32>, {SpanAccess::region(keys)}, List{SpanAccess::region(order)},
       {.begin_bit = bvh_tuning::unsorted_key_bits});
  return order;
}

}  // namespace bifold::detail
