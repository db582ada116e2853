#include "algorithms/segmented/cpu/scan.hpp"

#include <algorithm>
#include <bit>

#include "algorithms/segmented/scan_tuning.hpp"
#include "algorithms/segmented/segments.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

struct CpuSegmentedScanVariant {
  std::size_t element_bytes = 0;
  std::size_t offset_bytes = 0;
  bool writes_output = false;

  bool operator==(const CpuSegmentedScanVariant&) const = default;

  [[nodiscard]] ProgramSpec spec() const {
    namespace tuning = segmented_scan_tuning;
    const std::size_t items = std::bit_floor(std::clamp<std::size_t>(
        tuning::thread_item_bytes / element_bytes, 2, tuning::max_thread_items));
    ProgramSpec program{kernel_file("algorithms/segmented/cpu/scan.kernel")};
    program.define({{"THREAD_ITEMS", cat(items)},
                    {"CHUNK", cat(tuning::cpu_chunk)},
                    {"BATCHED_ELEMENTS", cat(tuning::batched_elements)},
                    {"LARGEST_BATCH", cat(tuning::cpu_batch)},
                    {"Offset", word_name(offset_bytes)},
                    {"WRITES_OUTPUT", writes_output ? "1" : "0"}});
    return program;
  }
};

}  // namespace

void scan_segments_on_cpu(Queue& queue, const ScanCall& call, const Segments& segments,
                          const std::function<void()>& find_segments) {
  namespace tuning = segmented_scan_tuning;
  const ScanInput input{call};
  const bool writes = call.output.count != 0;
  const CpuSegmentedScanVariant variant{call.fold.type.size, segments.offsets.element_size, writes};
  const InternalProgram& program = internal_program(queue, variant, input.fusion);
  const std::size_t n = call.length.capacity;
  const std::size_t slots = n <= tuning::unchunked_up_to ? 0 : divide_up(n, tuning::cpu_chunk);
  const Scratch chunk_totals{queue, slots, call.fold.type.size};
  find_segments();

  // All three kernels start with the same parameters.
  const std::size_t most = tuning::cpu_teams_per_core * queue.device().info().compute_units;
  const auto run_step = [&](std::string_view name, std::size_t teams, const auto&... arguments) {
    if (teams == 0) return;
    run_fused(queue, program.kernel(name), whole_groups(std::min(teams, most), 1), input.fusion,
              input.plain, segments.offsets, chunk_totals.region(), call.length, segments.count,
              call.fold.seed, arguments...);
  };
  const std::uint32_t flags = scan_flags(call.inclusive, call.fold);
  run_step("reduce_chunks", slots);
  run_step("scan_segments", segments.count.capacity, writes ? call.output : call.total,
           call.fold.empty, flags, bad_offsets(call.length));
  if (writes) run_step("scan_chunks", slots, call.output, call.fold.empty, flags);
}

}  // namespace bifold::detail
