#include "algorithms/by_key/nvidia/few_runs.hpp"

#include <cstdint>

#include "algorithms/by_key/tuning.hpp"
#include "algorithms/segmented/scan.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

FewRunsVariant FewRunsVariant::of(const ScanCall& call, const SelectCall& heads) {
  return {.keys = SelectOutput::of(heads), .value_bytes = call.fold.type.size};
}

ProgramSpec FewRunsVariant::spec() const {
  ProgramSpec program = spec_with_launch_bounds("algorithms/by_key/nvidia/few_runs.kernel",
                                                by_key_tuning::few_runs_threads, 1);
  program.define({{"MAX_ELEMENTS", cat(by_key_tuning::few_runs_max_elements)}});
  const SegmentedScanVariant segments{.element_bytes = value_bytes,
                                      .offset_bytes = sizeof(std::uint32_t),
                                      .in_warps = true,
                                      .writes_output = false};
  segments.define_in(program);
  keys.define_in(program);
  return program;
}

bool has_few_runs(const ScanCall& call) noexcept {
  return call.output.count == 0 && call.length.capacity <= by_key_tuning::few_runs_max_elements &&
         call.fold.type.size <= scan_tuning::max_single_pass_bytes &&
         is_plain(call.input, call.fold);
}

void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  constexpr std::size_t threads = by_key_tuning::few_runs_threads;
  const Fusion fusion{&call.fold, &heads.condition};
  const KernelState& kernel =
      internal_program(queue, FewRunsVariant::of(call, heads), fusion).kernel("reduce_runs");
  // There is a thread for each element, and for the position after the last.
  const std::size_t groups = (call.length.capacity / threads) + 1;
  run_selecting(queue, kernel, whole_groups(groups, threads), fusion, heads, ScanInput{call}.plain,
                call.total, call.fold.seed, scan_flags(true, call.fold));
}

}  // namespace bifold::detail
