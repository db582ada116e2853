#include <algorithm>

#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// The bytes that the formula reads for one element, or 1 if it reads none.
std::size_t bytes_read(const Formula& input) noexcept {
  std::size_t bytes = 0;
  for (const Term& term : input.terms) {
    if (term.role == Role::vector) bytes += term.element.type.size;
  }
  return std::max<std::size_t>(bytes, 1);
}

}  // namespace

AnyOrderReduceVariant AnyOrderReduceVariant::of(const ScanCall& call) {
  const auto& tuning = scan_tuning::any_order;
  return {std::clamp<std::size_t>(tuning.bytes_in_flight / bytes_read(call.input), 1,
                                  tuning.max_items)};
}

ProgramSpec AnyOrderReduceVariant::spec() const {
  const auto& tuning = scan_tuning::any_order;
  ProgramSpec program = spec_with_launch_bounds("hal/scan/nvidia/any_order_reduce.kernel",
                                                tuning.threads, tuning.resident);
  program.define({{"ITEMS", cat(thread_items)}});
  return program;
}

void reduce_in_any_order(Queue& queue, const ScanCall& call) {
  const auto& tuning = scan_tuning::any_order;
  const Fold& fold = call.fold;
  const Fusion fusion{&fold, &call.input, fold};
  const auto variant = AnyOrderReduceVariant::of(call);
  const KernelState& kernel = internal_program(queue, variant, fusion).kernel("reduce");
  const std::size_t tiles = divide_up(call.length.capacity, tuning.threads * variant.thread_items);
  const std::size_t groups = resident_groups(queue, tiles, tuning.resident);
  run_fused(queue, kernel, whole_groups(groups, tuning.threads), fusion, call.total,
            tile_state_for(queue, groups, fold.type.size), call.length, fold.identity, fold.seed,
            fold.empty);
}

}  // namespace bifold::detail
