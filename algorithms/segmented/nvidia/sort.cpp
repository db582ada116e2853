#include "algorithms/segmented/nvidia/sort.hpp"

#include <algorithm>
#include <cstdint>

#include "algorithms/segmented/nvidia/sort_tuning.hpp"
#include "algorithms/segmented/segments.hpp"
#include "algorithms/sort/nvidia/shape.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

WarpSortVariant warp_sort_variant(const SortCall& call, const Segments& segments) {
  return {.types = radix_types(call),
          .offset_bytes = segments.offsets.element_size,
          .ties_look_alike = ties_look_alike(call)};
}

ProgramSpec WarpSortVariant::spec() const {
  namespace tuning = segmented_sort_tuning;
  ProgramSpec spec = radix_spec("algorithms/segmented/nvidia/warp_sort.kernel", types);
  spec.define({{"Offset", word_name(offset_bytes)},
               {"TIES_LOOK_ALIKE", ties_look_alike ? "1" : "0"},
               {"THREADS", cat(tuning::warp_sort.threads)},
               {"ITEMS", cat(tuning::warp_sort.items)},
               {"KEYS_PER_BATCH", cat(tuning::keys_per_batch)},
               {"LONGEST_MEDIUM", cat(tuning::small_group.tile())}});
  return spec;
}

ProgramSpec FewSegmentsVariant::spec() const {
  ProgramSpec spec =
      shaped_sort_spec("algorithms/segmented/nvidia/few_segments.kernel", sort.types, sort.shape);
  spec.define({{"Offset", word_name(offset_bytes)}});
  return spec;
}

bool suits_group_for_each(const Queue& queue, const SortCall& call, const Segments& segments) {
  const std::size_t most = segments.count.capacity;
  return resident_groups(queue, most, group_sort_variant(call).shape.resident) == most &&
         call.keys.count > most * warp_size * segmented_sort_tuning::warp_sort.items &&
         call.begin_bit != call.end_bit;
}

void sort_with_group_for_each(Queue& queue, const SortCall& call, const Segments& segments) {
  const FewSegmentsVariant variant{group_sort_variant(call), segments.offsets.element_size};
  const KernelState& kernel = internal_program(queue, variant).kernel("sort_few_segments");
  const RadixPasses passes{queue, call, nvidia_sort_tuning::digit_bits};
  const RadixPasses::Arrays primary = passes.primary();
  const RadixPasses::Arrays alternate = passes.alternate();
  run(queue, kernel, whole_groups(segments.count.capacity, variant.sort.shape.threads),
      primary.keys, alternate.keys, primary.values, alternate.values, segments.offsets, call.length,
      segments.count, passes.flip(), call.begin_bit, call.end_bit, bad_offsets(call.length));
}

void sort_segments_by_length(Queue& queue, const SortCall& call, const Segments& segments) {
  namespace tuning = segmented_sort_tuning;
  constexpr SortShape shape = tuning::warp_sort;
  // All three programs are built whatever the lengths, so that a later call compiles nothing.
  const KernelState& warp_sort =
      internal_program(queue, warp_sort_variant(call, segments)).kernel("warp_sort");
  const GroupSort small_groups{queue, {radix_types(call), tuning::small_group}};
  const GroupSort large_groups{queue, group_sort_variant(call)};

  // The warp sort lists the medium and the long segments. Each list has a pair of counters.
  const std::size_t n = call.keys.count;
  const std::size_t most = segments.count.capacity;
  const std::size_t medium_capacity = std::min(most, n / (warp_size * shape.items));
  const std::size_t long_capacity = std::min(most, n / tuning::small_group.tile());
  const RadixPasses passes{queue, call, nvidia_sort_tuning::digit_bits};
  const Scratch scratch{queue, medium_capacity + long_capacity + 2, 2 * sizeof(std::uint32_t)};
  const Region counters = slice(scratch.region(), 0, 2);
  const SegmentList medium{slice(scratch.region(), 2, medium_capacity), slice(counters, 0, 1)};
  const SegmentList longer{slice(scratch.region(), 2 + medium_capacity, long_capacity),
                           slice(counters, 1, 1)};
  fill(queue, counters, bytes_of(std::uint64_t{0}));

  const std::size_t groups = std::min(divide_up(most * warp_size, shape.threads),
                                      shape.resident * queue.device().info().compute_units);
  run(queue, warp_sort, whole_groups(groups, shape.threads), call.keys, passes.primary().values,
      segments.offsets, medium.entries, longer.entries, counters,
      static_cast<std::uint32_t>(medium_capacity), static_cast<std::uint32_t>(long_capacity),
      call.length, segments.count, passes.flip(), passes.sorted_bits(), bad_offsets(call.length));
  if (passes.count() == 0 || medium_capacity == 0) return;
  small_groups.sort(queue, call, passes, medium);
  if (long_capacity != 0) large_groups.sort(queue, call, passes, longer);
}

}  // namespace bifold::detail
