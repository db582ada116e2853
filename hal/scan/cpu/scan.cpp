#include "hal/scan/cpu/scan.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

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

  bool operator==(const CpuScanVariant&) const = default;

  [[nodiscard]] ProgramSpec spec() const {
    constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
    ProgramSpec program{kernel_file("hal/scan/cpu/scan.kernel")};
    program.define(
        {{"TILE", cat(tile)}, {"STREAMED_FROM_BYTES", cat(scan_tuning::cpu.streamed_from_bytes)}});
    if (in_vectors)
      program.define({{"COMBINE_LANES", combinations.at(static_cast<std::size_t>(op))}});
    return program;
  }
};

}  // namespace

void scan_on_cpu(Queue& queue, const ScanCall& call) {
  const auto& tuning = scan_tuning::cpu;
  const Fold& fold = call.fold;
  const CpuScanVariant variant{
      .tile = fold.type.size <= tuning.small_up_to_bytes ? tuning.small_tile : tuning.large_tile,
      .in_vectors = !fold.custom && fold.type.kind != Kind::complex && fold.type.size >= 4,
      .op = fold.op};
  const InternalProgram& program = internal_program(queue, variant, ScanInput{call}.fusion);
  const std::size_t most_groups = tuning.groups_per_core * queue.device().info().compute_units;
  const auto range_for = [=](std::size_t tiles) {
    return whole_groups(
        std::min(divide_up(tiles, scan_tuning::cpu.min_tiles_per_group), most_groups), 1);
  };
  // The top level may have no whole tile.
  const ScanLevels levels{queue, call, program, variant.tile, variant.tile - 1, range_for};
  levels.upsweep();
  levels.downsweep();
}

}  // namespace bifold::detail
