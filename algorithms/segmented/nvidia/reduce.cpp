#include "algorithms/segmented/nvidia/reduce.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/scan_tuning.hpp"
#include "algorithms/segmented/segments.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

/// A lane's elements of the two kinds of tile in stretch_reduce.kernel.
struct StretchTiles {
  explicit StretchTiles(std::size_t element_bytes) {
    namespace tuning = segmented_scan_tuning;
    const auto fitting = [&](std::size_t bytes, std::size_t most) {
      return std::bit_floor(std::clamp<std::size_t>(bytes / element_bytes, 2, most));
    };
    items = fitting(tuning::thread_item_bytes, tuning::max_thread_items);
    rows = fitting(tuning::lane_bytes, warp_size);
  }

  std::size_t items = 0;
  std::size_t rows = 0;
};

bool reduces_in_groups(const ScanCall& call, const Segments& segments) {
  constexpr auto few = segmented_scan_tuning::few_segments;
  const StretchTiles tiles{call.fold.type.size};
  return segments.count.capacity <= few.up_to && call.length.capacity <= few.up_to_elements &&
         call.length.capacity < (tiles.items * warp_size) * (tiles.rows * warp_size);
}

/// How reduce.kernel shares out its work.
struct WarpPlan {
  WarpPlan(const Queue& queue, const ScanCall& call, std::size_t segments) {
    namespace tuning = segmented_scan_tuning;
    const std::size_t n = call.length.capacity;
    if (n <= tuning::unchunked_up_to) {
      chunk = std::bit_ceil(n + 1);
    } else {
      chunk = std::clamp(std::bit_floor(n / tuning::enough_chunks), tuning::smallest_chunk,
                         tuning::largest_chunk);
      slots = divide_up(n, chunk);
    }
    const auto groups_for = [&](std::size_t warps, std::size_t waves) {
      return resident_groups(queue, divide_up(warps * warp_size, tuning::threads),
                             waves * tuning::resident(call.fold.type.size));
    };
    // A warp has a segment for each lane, or else more elements than one lane would take.
    const std::size_t warps =
        std::clamp(n / tuning::short_segment, divide_up(segments, warp_size), segments);
    chunk_groups = groups_for(slots, 1);
    groups = std::max(chunk_groups, groups_for(warps, tuning::waves));
  }

  std::size_t chunk = 0;
  std::size_t slots = 0;
  std::size_t chunk_groups = 0;
  std::size_t groups = 0;
};

}  // namespace

void define_stretch_reduce(ProgramSpec& program, std::size_t element_bytes) {
  const StretchTiles tiles{element_bytes};
  program.define({{"THREAD_ITEMS", cat(tiles.items)},
                  {"ROWS", cat(tiles.rows)},
                  {"SHORT_SEGMENT", cat(segmented_scan_tuning::short_segment)}});
}

ProgramSpec SegmentedReduceVariant::spec() const {
  namespace tuning = segmented_scan_tuning;
  ProgramSpec program =
      few_segments ? spec_with_launch_bounds("algorithms/segmented/nvidia/group_reduce.kernel",
                                             tuning::few_segments.threads, 1)
                   : spec_with_launch_bounds("algorithms/segmented/nvidia/reduce.kernel",
                                             tuning::threads, tuning::resident(element_bytes));
  define_stretch_reduce(program, element_bytes);
  program.define(
      {{"BATCHED_ELEMENTS", cat(tuning::batched_elements)}, {"Offset", word_name(offset_bytes)}});
  return program;
}

void reduce_segments_in_warps(Queue& queue, const ScanCall& call, const Segments& segments,
                              const std::function<void()>& find_segments) {
  namespace tuning = segmented_scan_tuning;
  const ScanInput input{call};
  const SegmentedReduceVariant variant{call.fold.type.size, segments.offsets.element_size,
                                       reduces_in_groups(call, segments)};
  const KernelState& kernel =
      internal_program(queue, variant, input.fusion).kernel("reduce_segments");
  find_segments();

  // Both kernels start with the same parameters.
  const auto launch = [&](const Range& range, const auto&... arguments) {
    run_fused(queue, kernel, range, input.fusion, input.plain, segments.offsets, call.total,
              call.length, segments.count, call.fold.seed, call.fold.empty,
              scan_flags(true, call.fold), bad_offsets(call.length), arguments...);
  };
  if (variant.few_segments)
    return launch(whole_groups(segments.count.capacity, tuning::few_segments.threads));
  const WarpPlan plan{queue, call, segments.count.capacity};
  launch(whole_groups(plan.groups, tuning::threads),
         plan.slots != 0 ? tile_state_for(queue, plan.slots, call.fold.type.size) : Region{},
         static_cast<std::uint32_t>(plan.chunk), static_cast<std::uint32_t>(plan.chunk_groups));
}

}  // namespace bifold::detail
