#include "hal/scan/multi_level.hpp"

#include <bit>
#include <cstdint>
#include <vector>

#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"

namespace bifold::detail {

// Level l holds the totals of the whole tiles of level l - 1, so its length is the input's, shifted
// right. Once scanned, it holds the prefix before each of those tiles, and then the one after them.
void scan_by_levels(Queue& queue, const ScanCall& call, const InternalProgram& program,
                    std::size_t tile, RangeForTiles range_for) {
  const ScanInput input{call};
  const KernelState& total_tiles = program.kernel("total_tiles");
  const KernelState& scan_tiles = program.kernel("scan_tiles");
  const DeviceInfo& device = queue.device().info();
  const auto shift = [&](std::size_t level) {
    return static_cast<std::uint32_t>(level) * static_cast<std::uint32_t>(std::countr_zero(tile));
  };
  const auto whole_tiles = [&](std::size_t level) {
    return (call.length.capacity >> shift(level)) / tile;
  };

  std::vector<Scratch> scratch;
  std::vector<Region> levels{input.plain};
  while (const std::size_t tiles = whole_tiles(scratch.size())) {
    levels.push_back(scratch.emplace_back(queue, tiles + 1, call.fold.type.size).region());
  }

  for (std::size_t level = 0; level < scratch.size(); ++level) {
    run_fused(queue, total_tiles, range_for(device, total_tiles, whole_tiles(level)), input.fusion,
              levels[level], levels[level + 1], call.length, shift(level));
  }
  const bool writes = call.output.count != 0;
  for (std::size_t level = scratch.size() + 1; level-- != 0;) {
    const bool bottom = level == 0;
    const bool top = level == scratch.size();
    const Region& output = bottom || !writes ? call.output : levels[level];
    const Region& total = bottom ? call.total : levels[level];
    // The top level reads no prefixes, but gets a valid span all the same: Mesa's Rusticl 26.2
    // crashes on a conditional load through a null pointer.
    const Region& unread = output.count != 0 ? output : total;
    const Region& prefixes = top ? unread : levels[level + 1];
    const std::uint32_t flags =
        scan_flags(bottom && call.inclusive, call.fold) | (top ? 0U : ScanFlags::has_prefixes);
    run_fused(queue, scan_tiles, range_for(device, scan_tiles, writes ? whole_tiles(level) + 1 : 1),
              input.fusion, levels[level], output, total, prefixes, call.length, shift(level),
              call.fold.seed, bottom ? call.fold.empty : call.fold.seed, flags);
  }
}

}  // namespace bifold::detail
