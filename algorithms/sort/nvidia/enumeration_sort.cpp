#include "algorithms/sort/nvidia/enumeration_sort.hpp"

#include <cstdint>

#include "algorithms/sort/nvidia/shape.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

std::size_t enumeration_groups(const SortCall& call) {
  return divide_up(call.keys.count, warp_size) + 1;
}

}  // namespace

ProgramSpec EnumerationSortVariant::spec() const {
  return shaped_sort_spec("algorithms/sort/nvidia/enumeration_sort.kernel", types,
                          nvidia_sort_tuning::enumeration);
}

bool suits_enumeration(const Queue& queue, const SortCall& call) {
  return call.keys.count <= nvidia_sort_tuning::enumeration.tile() &&
         enumeration_groups(call) <= queue.device().info().compute_units;
}

void sort_by_enumeration(Queue& queue, const SortCall& call) {
  const RadixPasses passes{queue, call, nvidia_sort_tuning::digit_bits};
  const EnumerationSortVariant variant{radix_types(call)};
  run(queue, internal_program(queue, variant).kernel("enumeration_sort"),
      whole_groups(enumeration_groups(call), nvidia_sort_tuning::enumeration.threads),
      passes.primary().keys, passes.primary().values, passes.alternate().values,
      tile_state_for(queue, call.keys.count, sizeof(std::uint32_t)), call.length, passes.flip(),
      passes.sorted_bits());
}

}  // namespace bifold::detail
