#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t portable_threads = 256;
constexpr std::size_t portable_node_bytes = 4000;  // with their runs, within 32 KiB

Range portable_range(const DeviceInfo& /*device*/, const KernelState& kernel, std::size_t tiles) {
  return groups_of_up_to(portable_threads, kernel, tiles);
}

ProgramSpec portable_scan_recipe(const RecipeKey& key) {
  return {kernel_file("hal/scan/portable/scan.kernel"),
          {.defines = {{"RUN", cat(key[0])}, {"RUNS", cat(key[1])}}},
          {"total_tiles", "scan_tiles"}};
}

}  // namespace

LevelScan portable_scan(const Fold& fold) {
  const std::size_t run = fold.type.size <= 8 ? 8 : 4;
  const std::size_t runs =
      std::min(portable_threads, std::bit_floor(portable_node_bytes / fold.type.size));
  return {portable_scan_recipe, {run, runs}, run * runs, portable_range};
}

void scan_portably(Queue& queue, const ScanCall& call) {
  scan_by_levels(queue, call, portable_scan(call.fold));
}

// Level l has the totals of the whole tiles of level l - 1, and so the length shifted right. Once
// scanned it holds the prefix before each of those tiles, and then the one after the last.
void scan_by_levels(Queue& queue, const ScanCall& call, const LevelScan& kernels) {
  const ScanInput input{call};
  const Builtin& program = builtin(queue, kernels.recipe, kernels.key, input.fusion);
  const DeviceInfo& device = queue.device().info();
  const auto shift = [&](std::size_t level) {
    return static_cast<std::uint32_t>(level) *
           static_cast<std::uint32_t>(std::countr_zero(kernels.tile));
  };
  const auto whole_tiles = [&](std::size_t level) {
    return (call.length.capacity >> shift(level)) / kernels.tile;
  };

  std::vector<Scratch> scratch;
  std::vector<Region> levels{input.plain};
  while (const std::size_t tiles = whole_tiles(scratch.size())) {
    levels.push_back(scratch.emplace_back(queue, tiles + 1, call.fold.type.size).region());
  }
  levels.emplace_back();

  for (std::size_t level = 0; level < scratch.size(); ++level) {
    run_fused(queue, program[0], kernels.range(device, program[0], whole_tiles(level)),
              input.fusion, levels[level], levels[level + 1], call.length, shift(level));
  }
  const bool writes = call.output.count != 0;
  for (std::size_t level = scratch.size() + 1; level-- != 0;) {
    const bool last = level == 0;
    const Region& output = last || !writes ? call.output : levels[level];
    run_fused(queue, program[1],
              kernels.range(device, program[1], writes ? whole_tiles(level) + 1 : 1), input.fusion,
              levels[level], output, last ? call.total : levels[level], levels[level + 1],
              call.length, shift(level), call.fold.seed, last ? call.fold.empty : call.fold.seed,
              scan_flags(last && call.inclusive, call.fold));
  }
}

}  // namespace bifold::detail
