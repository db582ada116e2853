#include "hal/scan/cpu/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "hal/runtime/allocation.hpp"
#include "hal/scan/multi_level.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

struct CpuScanVariant {
  std::size_t tile = 0;
  bool in_vectors = false;  // Whether vector instructions can do the operator, which is then `op`.
  Op op = Op::sum;
  bool reduces = false;

  bool operator==(const CpuScanVariant&) const = default;

  [[nodiscard]] ProgramSpec spec() const {
    constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
    ProgramSpec program{
        kernel_file(reduces ? "hal/scan/cpu/reduce.kernel" : "hal/scan/cpu/scan.kernel")};
    program.define(
        {{"TILE", cat(tile)}, {"STREAMED_FROM_BYTES", cat(scan_tuning::cpu.streamed_from_bytes)}});
    if (in_vectors)
      program.define({{"COMBINE_LANES", combinations.at(static_cast<std::size_t>(op))}});
    return program;
  }
};

Range range_for(const Queue& queue, std::size_t tiles) {
  const auto& tuning = scan_tuning::cpu;
  const std::size_t most = tuning.groups_per_core * queue.device().info().compute_units;
  return whole_groups(
      std::clamp<std::size_t>(divide_up(tiles, tuning.min_tiles_per_group), 1, most), 1);
}

void reduce_levels(Queue& queue, const ScanCall& call, const InternalProgram& program,
                   std::size_t tile) {
  const std::size_t n = call.length.capacity;
  const auto tile_bits = static_cast<std::uint32_t>(std::countr_zero(tile));
  std::uint32_t top_shift = 0;
  std::size_t room = 0;
  while (n >> top_shift >= tile) {
    top_shift += tile_bits;
    room += n >> top_shift;
  }
  const Scratch scratch{queue, room + top_shift, call.fold.type.size};
  const Region lower_blocks = slice(scratch.region(), room, top_shift);

  const ScanInput input{call};
  Region level = input.plain;
  for (std::uint32_t shift = 0; shift <= top_shift; shift += tile_bits) {
    const std::size_t tiles = (n >> shift) / tile;
    room -= tiles;
    const Region totals = slice(scratch.region(), room, tiles);
    run_fused(queue, program.kernel("reduce_level"), range_for(queue, tiles), input.fusion, level,
              totals, lower_blocks, shift == top_shift ? call.total : Region{}, call.length, shift,
              call.fold.seed, call.fold.empty, scan_flags(true, call.fold));
    level = totals;
  }
}

}  // namespace

void scan_on_cpu(Queue& queue, const ScanCall& call) {
  const auto& tuning = scan_tuning::cpu;
  const Fold& fold = call.fold;
  const CpuScanVariant variant{
      .tile = fold.type.size <= tuning.small_up_to_bytes ? tuning.small_tile : tuning.large_tile,
      .in_vectors = !fold.custom && fold.type.kind != Kind::complex && fold.type.size >= 4,
      .op = fold.op,
      .reduces = call.output.count == 0};
  const InternalProgram& program = internal_program(queue, variant, ScanInput{call}.fusion);
  if (variant.reduces) return reduce_levels(queue, call, program, variant.tile);
  // The top level may have no whole tile.
  const ScanLevels levels{
      queue, call, program, variant.tile, variant.tile - 1, [&](std::size_t tiles) {
        return range_for(queue, tiles);
      }};
  levels.upsweep();
  levels.downsweep();
}

}  // namespace bifold::detail
