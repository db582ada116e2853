#include "algorithms/select/nvidia/single_pass_select.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "hal/fusion/expression_text.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::size_t find_input_term(const SelectCall& call) {
  const std::vector<Term>& terms = call.condition.terms;
  const auto found = std::ranges::find_if(terms, [&](const Term& term) {
    const Region& own = term.list.elements;
    return term.role == Role::vector && own.allocation == call.input.allocation &&
           own.offset == call.input.offset && own.element_size == call.input.element_size;
  });
  return found == terms.end() ? 0 : static_cast<std::size_t>(found - terms.begin()) + 1;
}

}  // namespace

SinglePassSelectVariant SinglePassSelectVariant::of(const SelectCall& call) {
  const auto fitted = StagedTileShape::fitted(call, select_tuning::single_pass);
  return {.shape = fitted, .input_term = fitted.stages_values() ? find_input_term(call) : 0};
}

ProgramSpec SinglePassSelectVariant::spec() const {
  ProgramSpec program = shape.spec_for("algorithms/select/nvidia/single_pass_select.kernel");
  program.define({{"PREFETCH_EIGHTHS", cat(select_tuning::prefetch_eighths)}});
  if (input_term != 0) program.define({{"INPUT_TERM", cat("TERM_", input_term)}});
  return program;
}

void select_in_single_pass(Queue& queue, const SelectCall& call) {
  const std::size_t n = call.length.capacity;
  const auto variant = SinglePassSelectVariant::of(call);
  // The kernel takes no seed, so it is spared the allocations of a whole counting_fold.
  const Fold sum{variant.shape.output.count_bytes == 8 ? element_of<std::uint64_t>
                                                       : element_of<std::uint32_t>};
  const Fusion fusion{&sum, &call.condition};
  const KernelState& kernel = internal_program(queue, variant, fusion).kernel("select");

  // A partition must know where the elements that fail begin.
  const Scratch passing{queue, call.partitions ? 1U : 0U, sum.type.size};
  if (call.partitions) {
    Formula ones = call.condition;
    ones.text.expression = cat("(", ExpressionText{ones.text.expression}.plain(), ") != 0");
    reduce_in_any_order(queue, {counting_fold(n), ones, call.length, true, {}, passing.region()});
  }

  run_selecting(queue, kernel, variant.shape.range(queue, n), fusion, call, passing.region(),
                tile_state_for(queue, variant.shape.tiles(n), sum.type.size));
}

}  // namespace bifold::detail
