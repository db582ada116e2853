#include "algorithms/by_key/nvidia/single_pass_by_key.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "algorithms/by_key/tuning.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

bool KeyedScan::suits(const Fold& fold) noexcept {
  const bool rounds =
      fold.type.kind == Kind::complex || (fold.type.kind == Kind::floating && fold.op == Op::sum);
  return !fold.custom && !rounds;
}

KeyedScan::KeyedScan(const ScanCall& call, const Formula& heads) : input{heads} {
  const Source& file = kernel_file("algorithms/by_key/nvidia/keyed.kernel");
  const Type& value = call.fold.type;
  const std::uint32_t half = std::max(value.size, 4U);
  fold.type = {Kind::record, 1, 2 * half, half};
  fold.name = "Keyed";
  fold.custom = std::make_shared<const Text>(
      Text{"combine_keyed(a, b)", cat(file.name),
           cat("typedef ", type_name(value),
               " Value; DEVICE Value combine_values(Value a, Value b) { return ",
               builtin_combination(call.fold), "; } ", file.text)});
  input.text.expression = cat("keyed(", heads.text.expression, ", x)");
  input.terms.push_back(call.input.terms.front());
}

SinglePassByKeyVariant SinglePassByKeyVariant::of(const ScanCall& call, const SelectCall& heads) {
  // Each warp has two buffers of values, and they need an odd number of rows.
  auto fitted = StagedTileShape::fitted(heads, by_key_tuning::single_pass,
                                        2 * std::size_t{call.fold.type.size});
  if (fitted.rows % 2 == 0) --fitted.rows;
  return {fitted};
}

ProgramSpec SinglePassByKeyVariant::spec() const {
  return shape.spec_for("algorithms/by_key/nvidia/single_pass_by_key.kernel");
}

void scan_runs_in_single_pass(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  const KeyedScan keyed{call, heads.condition};
  const Fusion fusion = keyed.fusion();
  const auto variant = SinglePassByKeyVariant::of(call, heads);
  const KernelState& kernel = internal_program(queue, variant, fusion).kernel("scan_runs");
  const std::size_t n = call.length.capacity;
  run_selecting(queue, kernel, variant.shape.range(queue, n), fusion, heads,
                call.output.count != 0 ? call.output : call.total,
                tile_state_for(queue, variant.shape.tiles(n), keyed.fold.type.size),
                call.fold.identity, call.fold.seed, call.fold.empty,
                scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
