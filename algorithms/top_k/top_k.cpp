#include <bifold/sort.hpp>

#include "algorithms/top_k/by_samples.hpp"
#include "algorithms/top_k/by_sorts.hpp"
#include "hal/runtime/checks.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

void top_k(Queue& queue, const Type& key, const List& keys, const Type& index, const List& indices,
           const TopKOptions& options) {
  const Checks check{"top_k", queue};
  Spans spans{check};
  const LengthArgument length = spans.also_reads("the key span", keys);
  const LengthArgument k = spans.also_writes("the output", indices);
  if (k.capacity > length.capacity) {
    check.refuse("the output holds ", counted(k.capacity, "element"),
                 ", but the key span has only ", length.capacity);
  }
  check.can_hold("the output", index, length.capacity);

  const TopKCall call{
      key, keys.elements, length, indices.elements, k, options.order == Order::descending};
  spans.run(queue, [&] {
    if (k.capacity == 0) return;
    suits_samples(queue, call) ? top_k_by_samples(queue, call) : top_k_by_sorts(queue, call);
  });
}

}  // namespace bifold::detail
