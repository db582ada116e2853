#include <algorithm>
#include <cstdint>

#include "algorithms/segmented/scan.hpp"
#include "algorithms/select/select.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Tuned on an H100.
constexpr SlabTuning runs_tuning{.threads = 256, .most_rows = 21, .resident = 4};

}  // namespace

bool KeyedScan::suits(const Fold& fold) noexcept {
  const bool rounds =
      fold.type.kind == Kind::complex || (fold.type.kind == Kind::floating && fold.op == Op::sum);
  return !fold.custom && !rounds;
}

KeyedScan::KeyedScan(const ScanCall& call, const Formula& heads) : input{heads} {
  const Type& value = call.fold.type;
  const std::uint32_t half = std::max(value.size, 4U);
  fold.type = {Kind::record, 1, 2 * half, half};
  fold.name = "Keyed";
  fold.custom = std::make_shared<const Text>(
      Text{"combine_keyed(a, b)", cat(kernel_file("algorithms/by_key/nvidia/keyed.kernel").name),
           cat("typedef ", type_name(value),
               " Value; DEVICE Value combine_values(Value a, Value b) { return ",
               builtin_combination(call.fold), "; } ",
               kernel_file("algorithms/by_key/nvidia/keyed.kernel").text)});
  input.text.expression = cat("keyed(", heads.text.expression, ", x)");
  input.terms.push_back(call.input.terms.front());
}

RecipeKey runs_key(const ScanCall& call, const SelectCall& heads) {
  RecipeKey key = slab_key(heads, runs_tuning, 2 * std::size_t{call.fold.type.size});
  key[6] -= 1 - (key[6] % 2);  // the kernel wants an odd number of rows
  return key;
}

ProgramSpec runs_recipe(const RecipeKey& key) {
  return slab_recipe(kernel_file("algorithms/by_key/nvidia/single_pass_by_key.kernel"), "fold_runs",
                     key);
}

void fold_runs_in_one_pass(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  const KeyedScan keyed{call, heads.condition};
  const Fusion fusion = keyed.fusion();
  const RecipeKey key = runs_key(call, heads);
  const Builtin& program = builtin(queue, runs_recipe, key, fusion);
  const std::size_t tiles = slab_tiles(key, call.length.capacity);
  run_selecting(queue, program[0], slab_range(queue, key, tiles), fusion, heads,
                call.output.count != 0 ? call.output : call.total,
                tile_state_for(queue, tiles, keyed.fold.type.size), call.fold.identity,
                call.fold.seed, call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
