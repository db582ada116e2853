#include "hal/scan/portable/scan.hpp"

#include <algorithm>
#include <bit>

#include "hal/scan/multi_level.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

Range portable_range(const DeviceInfo& /*device*/, const KernelState& kernel, std::size_t tiles) {
  return groups_of_up_to(scan_tuning::portable.threads, kernel, tiles);
}

}  // namespace

PortableScanVariant PortableScanVariant::of(const Fold& fold) {
  const auto& tuning = scan_tuning::portable;
  const std::size_t size = fold.type.size;
  return {.thread_items = size <= tuning.small_up_to_bytes ? tuning.small_thread_items
                                                           : tuning.large_thread_items,
          .leaves = std::min(tuning.threads, std::bit_floor(tuning.tree_bytes / size))};
}

ProgramSpec PortableScanVariant::spec() const {
  return {kernel_file("hal/scan/portable/scan.kernel"),
          {.defines = {{"THREAD_ITEMS", cat(thread_items)}, {"LEAVES", cat(leaves)}}}};
}

void scan_portably(Queue& queue, const ScanCall& call) {
  const auto variant = PortableScanVariant::of(call.fold);
  scan_by_levels(queue, call, internal_program(queue, variant, ScanInput{call}.fusion),
                 variant.thread_items * variant.leaves, portable_range);
}

}  // namespace bifold::detail
