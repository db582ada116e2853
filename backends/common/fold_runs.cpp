#include <algorithm>
#include <cstdint>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "backends/common/select.hpp"
#include "common_kernels.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;
using detail::Kind;

// Tuned on an H100.
constexpr SlabTuning runs_tuning{.threads = 256, .most_rows = 21, .resident = 4};

}  // namespace

bool KeyedScan::suits(const detail::Fold& fold) noexcept {
  const bool rounds =
      fold.type.kind == Kind::complex || (fold.type.kind == Kind::floating && fold.op == Op::sum);
  return !fold.custom && !rounds;
}

KeyedScan::KeyedScan(const ScanCall& call, const detail::Formula& heads) : input{heads} {
  const detail::Type& value = call.fold.type;
  const std::uint32_t half = std::max(value.size, 4U);
  fold.type = {Kind::record, 1, 2 * half, half};
  fold.name = "Keyed";
  fold.custom = std::make_shared<const detail::Text>(
      detail::Text{"combine_keyed(a, b)", cat(kernels::keyed.name),
                   cat("typedef ", detail::type_name(value),
                       " Value; DEVICE Value combine_values(Value a, Value b) { return ",
                       detail::builtin_combination(call.fold), "; } ", kernels::keyed.text)});
  input.text.expression = cat("keyed(", heads.text.expression, ", x)");
  input.terms.push_back(call.input.terms.front());
}

detail::RecipeKey runs_key(const ScanCall& call, const SelectCall& heads) {
  detail::RecipeKey key = slab_key(heads, runs_tuning, 2 * std::size_t{call.fold.type.size});
  key[6] -= 1 - (key[6] % 2);  // the kernel wants an odd number of rows
  return key;
}

detail::Recipe runs_recipe(const detail::RecipeKey& key) {
  return slab_recipe(kernels::fold_runs, "fold_runs", key);
}

void fold_runs_in_one_pass(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  const KeyedScan keyed{call, heads.condition};
  const detail::Fusion fusion = keyed.fusion();
  const detail::RecipeKey key = runs_key(call, heads);
  const detail::Builtin& program = detail::builtin(queue, runs_recipe, key, fusion);
  const std::size_t tiles = slab_tiles(key, call.length.capacity);
  run_selecting(queue, program[0], slab_range(queue, key, tiles), fusion, heads,
                call.output.count != 0 ? call.output : call.total,
                board_for(queue, tiles, keyed.fold.type.size), call.fold.identity, call.fold.seed,
                call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::backend
