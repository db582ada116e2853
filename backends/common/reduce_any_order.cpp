#include <algorithm>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

// Tuned on an H100.
constexpr std::size_t any_order_threads = 512;
constexpr std::size_t any_order_resident = 2;
constexpr std::size_t bytes_under_way = 64;
constexpr std::size_t most_loads_under_way = 32;

// For one element; at least 1.
std::size_t bytes_read(const detail::Formula& input) noexcept {
  std::size_t bytes = 0;
  for (const detail::Term& term : input.terms) {
    if (term.role == detail::Role::vector) bytes += term.element.type.size;
  }
  return std::max<std::size_t>(bytes, 1);
}

}  // namespace

detail::RecipeKey any_order_key(const ScanCall& call) {
  return {
      std::clamp<std::size_t>(bytes_under_way / bytes_read(call.input), 1, most_loads_under_way)};
}

detail::Recipe any_order_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe =
      tiled_recipe(kernels::reduce_any_order, "reduce", any_order_threads, any_order_resident);
  recipe.define({{"ITEMS", detail::cat(key[0])}});
  return recipe;
}

void reduce_in_any_order(Queue& queue, const ScanCall& call) {
  const detail::Fold& fold = call.fold;
  const detail::Fusion fusion{&fold, &call.input, fold};
  const detail::RecipeKey key = any_order_key(call);
  const detail::Builtin& program = detail::builtin(queue, any_order_recipe, key, fusion);
  const std::size_t groups =
      std::min(detail::divide_up(call.length.capacity, any_order_threads * key[0]),
               any_order_resident * queue.device().info().compute_units);
  detail::run_fused(queue, program[0], detail::whole_groups(groups, any_order_threads), fusion,
                    call.total, board_for(queue, groups, fold.type.size), call.length,
                    fold.identity, fold.seed, fold.empty);
}

}  // namespace bifold::backend
