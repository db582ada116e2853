#include "algorithms/segmented/portable/sort.hpp"

#include <algorithm>
#include <cstdint>

#include "algorithms/segmented/segments.hpp"
#include "algorithms/sort/portable/sort.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

ProgramSpec ShortSortVariant::spec() const {
  ProgramSpec spec = radix_spec("algorithms/segmented/portable/short_sort.kernel", types);
  define_in(spec);
  spec.define({{"TIES_LOOK_ALIKE", ties_look_alike ? "1" : "0"}});
  return spec;
}

ProgramSpec LongSortVariant::spec() const {
  return tile_sort_spec("algorithms/segmented/portable/long_sort.kernel", group, types,
                        sizeof(std::uint32_t));
}

void sort_segments_portably(Queue& queue, const SortCall& call, const Segments& segments) {
  namespace tuning = portable_segment_tuning;
  const bool alike = ties_look_alike(call);
  const std::size_t entry_bytes = (alike ? 1 : 2) * call.keys.element_size;
  ShortSortVariant by_teams{{PortableGroup::up_to(tuning::threads, queue),
                             std::min(tuning::max_items, tuning::sort_item_bytes / entry_bytes),
                             segments.offsets.element_size},
                            radix_types(call),
                            alike};
  LongSortVariant by_groups{PortableGroup::up_to(portable_sort_tuning::threads, queue),
                            radix_types(call)};
  // Both programs are built whatever the lengths, so that a later call compiles nothing.
  const InternalProgram& short_sort = fitted_program(queue, by_teams);
  const KernelState& sort_long = fitted_program(queue, by_groups).kernel("sort_long_segments");

  const std::size_t most = segments.count.capacity;
  const auto capacity =
      static_cast<std::uint32_t>(std::min(most, call.keys.count / (by_teams.tile() + 1)));
  const RadixPasses passes{queue, call, portable_sort_tuning::digit_bits};
  const RadixPasses::Arrays primary = passes.primary();
  const RadixPasses::Arrays alternate = passes.alternate();
  const Scratch scratch{queue, std::size_t{capacity} + 1, 2 * sizeof(std::uint32_t)};
  const Region listed = slice(scratch.region(), 0, 1);
  const Region longer = slice(scratch.region(), 1, capacity);
  const PortableGroup& group = by_teams.group;
  const auto checking_groups =
      static_cast<std::uint32_t>(std::min(group.threads, divide_up(most, group.threads)));
  const Scratch found_bad{queue, checking_groups, sizeof(std::uint32_t)};

  run(queue, short_sort.kernel("check_offsets"), group.times(checking_groups), segments.offsets,
      found_bad.region(), listed, call.length, segments.count, bad_offsets(call.length));
  run(queue, short_sort.kernel("sort_short_segments"), group.times(groups_sharing(most, queue)),
      primary.keys, primary.values, segments.offsets, found_bad.region(), checking_groups, longer,
      listed, capacity, call.length, segments.count, passes.flip(), passes.sorted_bits());
  if (passes.count() == 0 || capacity == 0) return;
  run(queue, sort_long, by_groups.group.times(groups_sharing(capacity, queue)), primary.keys,
      alternate.keys, primary.values, alternate.values, longer, listed, capacity, passes.flip(),
      call.begin_bit, call.end_bit);
}

}  // namespace bifold::detail
