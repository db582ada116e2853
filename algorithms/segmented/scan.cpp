#include "algorithms/segmented/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/scan_tuning.hpp"
#include "algorithms/segmented/segments.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

SegmentedScanVariant SegmentedScanVariant::of(const ScanCall& call, const Segments& segments,
                                              bool in_warps) {
  return {.element_bytes = call.fold.type.size,
          .offset_bytes = segments.offsets.element_size,
          .in_warps = in_warps,
          .writes_output = call.output.count != 0};
}

void SegmentedScanVariant::define_in(ProgramSpec& program) const {
  namespace tuning = segmented_scan_tuning;
  const auto fitting = [&](std::size_t bytes, std::size_t least, std::size_t most) {
    return cat(std::bit_floor(std::clamp(bytes / element_bytes, least, most)));
  };
  program.define({{"TEAM", cat(in_warps ? warp_size : 1)},
                  {"THREAD_ITEMS", fitting(tuning::thread_item_bytes, 2, tuning::max_thread_items)},
                  {"ROWS", fitting(tuning::reducing_lane_bytes, 1, warp_size)},
                  {"CHUNK", cat(tuning::chunk)},
                  {"SHORT_SEGMENT", cat(tuning::short_segment)},
                  {"Offset", word_name(offset_bytes)},
                  {"WRITES_OUTPUT", writes_output ? "1" : "0"}});
}

ProgramSpec SegmentedScanVariant::spec() const {
  namespace tuning = segmented_scan_tuning;
  ProgramSpec program = spec_with_launch_bounds("algorithms/segmented/scan.kernel", tuning::threads,
                                                tuning::resident);
  define_in(program);
  program.define({{"BATCHED_ELEMENTS", cat(tuning::batched_elements)}});
  return program;
}

void scan_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps,
                   const std::function<void()>& find_segments) {
  namespace tuning = segmented_scan_tuning;
  const ScanInput input{call};
  const InternalProgram& program =
      internal_program(queue, SegmentedScanVariant::of(call, segments, in_warps), input.fusion);
  const std::size_t n = call.length.capacity;
  const std::size_t slots = n <= tuning::unchunked_up_to ? 0 : divide_up(n, tuning::chunk);
  const Scratch chunk_totals{queue, slots, call.fold.type.size};
  const auto take_tile_state = [&] {
    return in_warps && slots != 0 ? tile_state_for(queue, slots, call.fold.type.size) : Region{};
  };
  // A tile state is good for one launch, but it never shrinks. So only this first call allocates.
  take_tile_state();
  find_segments();
  const Region tile_state = take_tile_state();

  const bool on_cpu = !in_warps;
  const bool writes = call.output.count != 0;
  const std::size_t team = in_warps ? warp_size : 1;
  const std::size_t threads = on_cpu ? 1 : tuning::threads;
  const std::size_t gpu_groups = writes ? tuning::writing_groups_per_unit : tuning::resident;
  const auto groups_for = [&](std::size_t teams) {
    return resident_groups(queue, divide_up(teams * team, threads),
                           on_cpu ? tuning::cpu_teams_per_core : gpu_groups);
  };
  // All three kernels start with the same parameters.
  const auto run_step = [&](std::string_view name, std::size_t groups, const auto&... arguments) {
    if (groups == 0) return;
    const KernelState& kernel = program.kernel(name);
    run_fused(queue, kernel, groups_of_up_to(threads, kernel, groups), input.fusion, input.plain,
              segments.offsets, chunk_totals.region(), call.length, segments.count, call.fold.seed,
              arguments...);
  };

  const std::uint32_t flags = scan_flags(call.inclusive, call.fold);
  const std::size_t chunk_groups = in_warps ? groups_for(slots) : 0;
  if (!in_warps) run_step("reduce_chunks", groups_for(slots));
  run_step("scan_segments", chunk_groups + groups_for(segments.count.capacity),
           writes ? call.output : call.total, call.fold.empty, flags,
           static_cast<std::uint32_t>(on_cpu ? tuning::cpu_batch : team), bad_offsets(call.length),
           tile_state, static_cast<std::uint32_t>(chunk_groups));
  if (writes) run_step("scan_chunks", groups_for(slots), call.output, call.fold.empty, flags);
}

}  // namespace bifold::detail
