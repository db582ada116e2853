#include "algorithms/sort/nvidia/group_sort.hpp"

#include <algorithm>
#include <cstdint>

#include "algorithms/sort/nvidia/shape.hpp"

namespace bifold::detail {

ProgramSpec GroupSortVariant::spec() const {
  return shaped_sort_spec("algorithms/sort/nvidia/group_sort.kernel", types, shape);
}

GroupSortVariant group_sort_variant(const SortCall& call) {
  namespace tuning = nvidia_sort_tuning;
  return {radix_types(call),
          call.key.size == 8 ? tuning::group_wide_keys : tuning::group_narrow_keys};
}

GroupSort::GroupSort(Queue& queue, const GroupSortVariant& variant)
    : kernel_{&internal_program(queue, variant).kernel("group_sort")}, shape_{variant.shape} {}

void GroupSort::sort(Queue& queue, const SortCall& call, const RadixPasses& passes,
                     const SegmentList& list) const {
  const std::size_t capacity = list.entries.count;
  const std::size_t groups =
      std::clamp<std::size_t>(capacity, 1, shape_.resident * queue.device().info().compute_units);
  const RadixPasses::Arrays primary = passes.primary();
  const RadixPasses::Arrays alternate = passes.alternate();
  run(queue, *kernel_, whole_groups(groups, shape_.threads), primary.keys, alternate.keys,
      primary.values, alternate.values, list.entries, list.counters,
      static_cast<std::uint32_t>(capacity), call.length, passes.flip(), call.begin_bit,
      call.end_bit);
}

bool suits_one_group(const SortCall& call) {
  const std::size_t bytes = call.keys.bytes() + (call.values ? call.values->bytes() : 0);
  return call.keys.count <= nvidia_sort_tuning::one_group_keys &&
         bytes <= nvidia_sort_tuning::one_group_bytes;
}

void sort_in_one_group(Queue& queue, const SortCall& call) {
  const RadixPasses passes{queue, call, nvidia_sort_tuning::digit_bits};
  GroupSort{queue, group_sort_variant(call)}.sort(queue, call, passes, {});
}

}  // namespace bifold::detail
