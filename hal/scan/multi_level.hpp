#pragma once

// The multi-level scan, in which no group waits for another. This is reduce-then-scan: reduce the
// tiles, scan their totals in the same way, and then scan each tile from its prefix. The program
// has two kernels:
//
//   total_tiles(plain, totals, length, shift, operands)
//   scan_tiles(plain, out, total, prefixes, length, shift, seed, empty, flags, operands)
//
// Each works on one level of `length >> shift` elements, which are `plain`, or the formula's if
// `plain` is null. `out` and `total` may be null. With HAS_PREFIXES among the flags, `prefixes`
// holds the exclusive prefix of each tile. Without it the level has no whole tile, and starts from
// `seed`.

#include <cstddef>

#include "hal/launch/run.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

/// Gives the range that a kernel needs for that many tiles.
using RangeForTiles = Range (*)(const DeviceInfo& device, const KernelState& kernel,
                                std::size_t tiles);

/// `program` is fused with the call's ScanInput. Its tiles hold `tile` elements, a power of two.
void scan_by_levels(Queue& queue, const ScanCall& call, const InternalProgram& program,
                    std::size_t tile, RangeForTiles range_for);

}  // namespace bifold::detail
