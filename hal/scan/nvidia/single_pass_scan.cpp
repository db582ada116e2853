#include <algorithm>

#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

SinglePassScanVariant SinglePassScanVariant::of(const ScanCall& call) {
  const std::size_t size = call.fold.type.size;
  const auto is_reached = [&](const scan_tuning::SizeClass& each) {
    return call.length.capacity * size >= each.from_bytes;
  };
  return {ScanTileShape::fitted(size,
                                std::ranges::find_if(scan_tuning::scan_sizes, is_reached)->budget)};
}

// One more warp does the look-back.
std::size_t SinglePassScanVariant::threads() const noexcept {
  return (shape.warp_tiles + 1) * warp_size;
}

ProgramSpec SinglePassScanVariant::spec() const {
  ProgramSpec program = shape.spec_for("hal/scan/nvidia/single_pass_scan.kernel", threads());
  program.define({{"PREFETCH_EIGHTHS", cat(scan_tuning::prefetch_eighths)}});
  return program;
}

void scan_in_single_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const auto variant = SinglePassScanVariant::of(call);
  const KernelState& kernel = internal_program(queue, variant, input.fusion).kernel("scan");
  const std::size_t tiles = divide_up(call.length.capacity, variant.shape.elements());
  const std::size_t groups = resident_groups(queue, tiles, variant.shape.resident);
  run_fused(queue, kernel, whole_groups(groups, variant.threads()), input.fusion, input.plain,
            call.output, call.total, tile_state_for(queue, tiles, call.fold.type.size), call.length,
            call.fold.seed, call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
