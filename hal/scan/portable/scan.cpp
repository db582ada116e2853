#include "hal/scan/portable/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "hal/scan/multi_level.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::size_t vector_items(std::size_t element_bytes) {
  const auto& tuning = scan_tuning::portable;
  return std::bit_floor(
      std::clamp<std::size_t>(tuning.vector_bytes / element_bytes, 2, tuning.max_vector_items));
}

}  // namespace

ProgramSpec PortableScanVariant::spec() const {
  constexpr std::size_t widest_load = 16;
  const std::size_t items = vector_items(element_bytes);
  ProgramSpec program{kernel_file("hal/scan/portable/scan.kernel")};
  group.define_in(program, scan_tuning::portable.resident);
  program.define({{"THREAD_ITEMS", cat(items)},
                  {"VECTOR_ALIGNMENT", cat(lowest_bit(items * element_bytes | widest_load))},
                  {"LEVEL_ALIGNMENT", cat(ScanLevels::alignment)}});
  return program;
}

void scan_portably(Queue& queue, const ScanCall& call) {
  const std::size_t bytes = call.fold.type.size;
  const std::size_t items = vector_items(bytes);
  const ScanInput input{call};
  PortableScanVariant variant{
      PortableGroup::up_to(scan_tuning::portable.threads, (items + 1) * bytes, queue), bytes};
  const InternalProgram& program = fitted_program(queue, variant, input.fusion);
  const PortableGroup& group = variant.group;
  const std::size_t tile = group.threads * items * items;

  const ScanLevels levels{queue, call, program,
                          tile,  tile, [&](std::size_t tiles) { return group.times(tiles); }};
  levels.upsweep();
  if (call.output.count != 0) return levels.downsweep();
  run_fused(queue, program.kernel("finish_reduction"), group.times(1), input.fusion, input.plain,
            levels.totals(), call.total, call.length, call.length.capacity, levels.top(),
            call.fold.seed, call.fold.empty, scan_flags(false, call.fold));
}

}  // namespace bifold::detail
