#include <algorithm>
#include <array>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "backends/common/segments.hpp"
#include "backends/common/tiles.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"

namespace bifold::backend {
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

detail::RecipeKey one_pass_scan_key(const ScanCall& call) {
  const std::size_t size = call.fold.type.size;
  const ScanTuning& tuning = *std::ranges::find_if(scan_tunings, [&](const ScanTuning& each) {
    return call.length.capacity * size >= each.from_bytes;
  });
  return TileShape::fitted(size, tuning.slabs, tuning.registers, tuning.resident).key();
}

detail::Recipe one_pass_scan_recipe(const detail::RecipeKey& key) {
  const TileShape shape = TileShape::of(key);
  return shape.recipe(kernels::scan_one_pass, "scan", scanning_threads(shape));
}

void scan_in_one_pass(Queue& queue, const ScanCall& call) {
  const ScanInput input{call};
  const detail::RecipeKey key = one_pass_scan_key(call);
  const detail::Builtin& program = detail::builtin(queue, one_pass_scan_recipe, key, input.fusion);
  const TileShape shape = TileShape::of(key);
  const std::size_t tiles = detail::divide_up(call.length.capacity, shape.elements());
  const std::size_t groups = std::min(tiles, shape.resident * queue.device().info().compute_units);
  detail::run_fused(queue, program[0], detail::whole_groups(groups, scanning_threads(shape)),
                    input.fusion, input.plain, call.output, call.total,
                    board_for(queue, tiles, call.fold.type.size), call.length, call.fold.seed,
                    call.fold.empty, scan_flags(call.inclusive, call.fold));
}

}  // namespace bifold::backend
