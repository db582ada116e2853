#include <algorithm>

#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Tuned on an H100.
constexpr std::size_t any_order_threads = 512;
constexpr std::size_t any_order_resident = 2;
constexpr std::size_t bytes_under_way = 64;
constexpr std::size_t most_loads_under_way = 32;

// For one element; at least 1.
std::size_t bytes_read(const Formula& input) noexcept {
  std::size_t bytes = 0;
  for (const Term& term : input.terms) {
    if (term.role == Role::vector) bytes += term.element.type.size;
  }
  return std::max<std::size_t>(bytes, 1);
}

}  // namespace

RecipeKey any_order_key(const ScanCall& call) {
  return {
      std::clamp<std::size_t>(bytes_under_way / bytes_read(call.input), 1, most_loads_under_way)};
}

ProgramSpec any_order_recipe(const RecipeKey& key) {
  ProgramSpec recipe = tiled_recipe(kernel_file("hal/scan/nvidia/any_order_reduce.kernel"),
                                    "reduce", any_order_threads, any_order_resident);
  recipe.define({{"ITEMS", cat(key[0])}});
  return recipe;
}

void reduce_in_any_order(Queue& queue, const ScanCall& call) {
  const Fold& fold = call.fold;
  const Fusion fusion{&fold, &call.input, fold};
  const RecipeKey key = any_order_key(call);
  const Builtin& program = builtin(queue, any_order_recipe, key, fusion);
  const std::size_t groups = std::min(divide_up(call.length.capacity, any_order_threads * key[0]),
                                      any_order_resident * queue.device().info().compute_units);
  run_fused(queue, program[0], whole_groups(groups, any_order_threads), fusion, call.total,
            tile_state_for(queue, groups, fold.type.size), call.length, fold.identity, fold.seed,
            fold.empty);
}

}  // namespace bifold::detail
