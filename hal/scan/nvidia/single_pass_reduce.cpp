#include <algorithm>

#include "hal/scan/nvidia/tile_shape.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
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

RecipeKey one_pass_reduce_key(const ScanCall& call) {
  const std::size_t size = call.fold.type.size;
  if (!is_plain(call.input, call.fold) && size <= for_formulas_up_to_bytes)
    return for_formulas.key();
  return TileShape::fitted(size, reducing_warps, reducing_registers, reducing_resident).key();
}

ProgramSpec one_pass_reduce_recipe(const RecipeKey& key) {
  return TileShape::of(key).recipe(kernel_file("hal/scan/nvidia/single_pass_reduce.kernel"),
                                   "reduce", reducing_warps * warp_size);
}

void reduce_in_one_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const RecipeKey key = one_pass_reduce_key(call);
  const Builtin& program = builtin(queue, one_pass_reduce_recipe, key, input.fusion);
  const TileShape shape = TileShape::of(key);
  const std::size_t tiles = call.length.capacity / shape.elements();
  const std::size_t groups =
      std::min(tiles + 1, shape.resident * queue.device().info().compute_units);
  run_fused(queue, program[0], whole_groups(groups, reducing_warps * warp_size), input.fusion,
            input.plain, call.total, tile_state_for(queue, tiles, call.fold.type.size), call.length,
            call.fold.seed, call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
