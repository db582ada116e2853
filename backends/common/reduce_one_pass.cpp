#include <algorithm>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "backends/common/segments.hpp"
#include "backends/common/tiles.hpp"
#include "common_kernels.hpp"

namespace bifold::backend {
namespace {

// Tuned on an H100.
constexpr std::size_t reducing_warps = 8;
constexpr std::size_t reducing_registers = 32;
constexpr std::size_t reducing_resident = 4;

// Each of a formula's results is dropped at once, so what counts is how many loads are under way.
constexpr TileShape for_formulas{
    .slabs = reducing_warps, .rows = 4, .run = 4, .resident = reducing_resident};
constexpr std::size_t for_formulas_up_to_bytes = 16;

}  // namespace

detail::RecipeKey one_pass_reduce_key(const ScanCall& call) {
  const std::size_t size = call.fold.type.size;
  if (!detail::is_plain(call.input, call.fold) && size <= for_formulas_up_to_bytes)
    return for_formulas.key();
  return TileShape::fitted(size, reducing_warps, reducing_registers, reducing_resident).key();
}

detail::Recipe one_pass_reduce_recipe(const detail::RecipeKey& key) {
  return TileShape::of(key).recipe(kernels::reduce_one_pass, "reduce", reducing_warps * warp_size);
}

void reduce_in_one_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const detail::RecipeKey key = one_pass_reduce_key(call);
  const detail::Builtin& program =
      detail::builtin(queue, one_pass_reduce_recipe, key, input.fusion);
  const TileShape shape = TileShape::of(key);
  const std::size_t tiles = call.length.capacity / shape.elements();
  const std::size_t groups =
      std::min(tiles + 1, shape.resident * queue.device().info().compute_units);
  detail::run_fused(queue, program[0], detail::whole_groups(groups, reducing_warps * warp_size),
                    input.fusion, input.plain, call.total,
                    board_for(queue, tiles, call.fold.type.size), call.length, call.fold.seed,
                    call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::backend
