#include <algorithm>
#include <array>

#include "hal/scan/nvidia/tile_shape.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

struct ScanTuning {
  std::size_t from_bytes;
  std::size_t slabs;
  std::size_t registers;  ///< For each thread's elements.
  std::size_t resident;
};

// Tuned on an H100. A tile must fit the 48 KiB of local memory that NVIDIA's OpenCL allows.
constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::array scan_tunings{
    ScanTuning{.from_bytes = 16 * mebibyte, .slabs = 8, .registers = 32, .resident = 3},
    ScanTuning{.from_bytes = mebibyte, .slabs = 8, .registers = 32, .resident = 2},
    ScanTuning{.from_bytes = 0, .slabs = 16, .registers = 8, .resident = 1}};

// One more warp talks to the other groups.
std::size_t scanning_threads(const TileShape& shape) { return (shape.slabs + 1) * warp_size; }

}  // namespace

RecipeKey one_pass_scan_key(const ScanCall& call) {
  const std::size_t size = call.fold.type.size;
  const ScanTuning& tuning = *std::ranges::find_if(scan_tunings, [&](const ScanTuning& each) {
    return call.length.capacity * size >= each.from_bytes;
  });
  return TileShape::fitted(size, tuning.slabs, tuning.registers, tuning.resident).key();
}

ProgramSpec one_pass_scan_recipe(const RecipeKey& key) {
  const TileShape shape = TileShape::of(key);
  return shape.recipe(kernel_file("hal/scan/nvidia/single_pass_scan.kernel"), "scan",
                      scanning_threads(shape));
}

void scan_in_one_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const RecipeKey key = one_pass_scan_key(call);
  const Builtin& program = builtin(queue, one_pass_scan_recipe, key, input.fusion);
  const TileShape shape = TileShape::of(key);
  const std::size_t tiles = divide_up(call.length.capacity, shape.elements());
  const std::size_t groups = std::min(tiles, shape.resident * queue.device().info().compute_units);
  run_fused(queue, program[0], whole_groups(groups, scanning_threads(shape)), input.fusion,
            input.plain, call.output, call.total, tile_state_for(queue, tiles, call.fold.type.size),
            call.length, call.fold.seed, call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::detail
