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

Range cpu_range(const DeviceInfo& device, const KernelState& /*kernel*/, std::size_t tiles) {
  const auto& tuning = scan_tuning::cpu;
  return whole_groups(std::min(divide_up(tiles, tuning.min_tiles_per_group),
                               tuning.groups_per_core * device.compute_units),
                      1);
}

}  // namespace

void scan_on_cpu(Queue& queue, const ScanCall& call) {
  const auto& tuning = scan_tuning::cpu;
  const Fold& fold = call.fold;
  const CpuScanVariant variant{
      .tile = fold.type.size <= tuning.small_up_to_bytes ? tuning.small_tile : tuning.large_tile,
      .in_vectors = !fold.custom && fold.type.kind != Kind::complex && fold.type.size >= 4,
      .op = fold.op};
  scan_by_levels(queue, call, internal_program(queue, variant, ScanInput{call}.fusion),
                 variant.tile, cpu_range);
}

}  // namespace bifold::detail
