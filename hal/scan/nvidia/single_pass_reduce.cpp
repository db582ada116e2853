#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {

SinglePassReduceVariant SinglePassReduceVariant::of(const ScanCall& call) {
  const auto& for_formulas = scan_tuning::formula_reduce;
  const std::size_t size = call.fold.type.size;
  if (is_plain(call.input, call.fold) || size > for_formulas.up_to_bytes) {
    return {ScanTileShape::fitted(size, scan_tuning::reduce)};
  }
  return {{.warp_tiles = scan_tuning::reduce.warp_tiles,
           .rows = for_formulas.rows,
           .thread_items = for_formulas.thread_items,
           .resident = scan_tuning::reduce.resident}};
}

std::size_t SinglePassReduceVariant::threads() const noexcept {
  return shape.warp_tiles * warp_size;
}

ProgramSpec SinglePassReduceVariant::spec() const {
  return shape.spec_for("hal/scan/nvidia/single_pass_reduce.kernel", threads());
}

void reduce_in_single_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const auto variant = SinglePassReduceVariant::of(call);
  const KernelState& kernel = internal_program(queue, variant, input.fusion).kernel("reduce");
  const std::size_t tiles = call.length.capacity / variant.shape.elements();
  // One more group collects the totals of the whole tiles.
  const std::size_t groups = resident_groups(queue, tiles + 1, variant.shape.resident);
  run_fused(queue, kernel, whole_groups(groups, variant.threads()), input.fusion, input.plain,
            call.total, tile_state_for(queue, tiles, call.fold.type.size), call.length,
            call.fold.seed, call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
