#include "algorithms/segmented/portable/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "algorithms/segmented/segments.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

PortableSegmentedScanVariant segmented_scan_variant(const Queue& queue, const ScanCall& call,
                                                    const Segments& segments) {
  namespace tuning = portable_segment_tuning;
  constexpr std::size_t index_bytes = 24;  // that ScanStorage has for each work-item
  const std::size_t bytes = call.fold.type.size;
  const std::size_t items = std::bit_floor(
      std::clamp<std::size_t>(tuning::scan_item_bytes / bytes, 2, tuning::max_items));
  return {{PortableGroup::up_to(tuning::threads, ((items + 3) * bytes) + index_bytes, queue), items,
           segments.offsets.element_size},
          call.output.count != 0};
}

}  // namespace

ProgramSpec PortableSegmentedScanVariant::spec() const {
  ProgramSpec program{kernel_file("algorithms/segmented/portable/scan.kernel")};
  define_in(program);
  program.define({{"THREAD_ITEMS", "ITEMS"}, {"WRITES_OUTPUT", writes_output ? "1" : "0"}});
  return program;
}

void scan_segments_portably(Queue& queue, const ScanCall& call, const Segments& segments,
                            const std::function<void()>& find_segments) {
  const ScanInput input{call};
  PortableSegmentedScanVariant variant = segmented_scan_variant(queue, call, segments);
  const InternalProgram& program = fitted_program(queue, variant, input.fusion);
  const std::size_t n = call.length.capacity;
  const auto tile_bits = static_cast<std::uint32_t>(std::countr_zero(variant.tile()));

  // The levels above the input share one allocation, from the top one down.
  std::size_t room = 0;
  for (std::size_t most = n >> tile_bits; most != 0; most >>= tile_bits) room += most + 1;
  const Scratch totals{queue, room, call.fold.type.size};
  std::vector<Region> levels{input.plain};
  for (std::size_t most = n >> tile_bits; most != 0; most >>= tile_bits) {
    room -= most + 1;
    levels.push_back(slice(totals.region(), room, most + 1));
  }
  const auto top = static_cast<std::uint32_t>(levels.size() - 1);
  find_segments();

  const auto over_tiles = [&](std::string_view name, std::uint32_t level, const auto&... rest) {
    const Region& above = levels[level + 1];
    const std::size_t size =
        std::min(variant.group.threads, divide_up(above.count, groups_sharing(above.count, queue)));
    run_fused(queue, program.kernel(name), variant.group.times(divide_up(above.count, size)),
              input.fusion, levels[level], segments.offsets, above, call.length, segments.count,
              call.fold.seed, level * tile_bits, static_cast<std::uint32_t>(size), rest...);
  };
  for (std::uint32_t level = 0; level != top; ++level) over_tiles("reduce_tiles", level);
  run_fused(queue, program.kernel("scan_segments"),
            variant.group.times(groups_sharing(segments.count.capacity, queue)), input.fusion,
            input.plain, segments.offsets, totals.region(), call.length, segments.count,
            call.fold.seed, variant.writes_output ? call.output : call.total, call.fold.empty,
            scan_flags(call.inclusive, call.fold), n, top, bad_offsets(call.length));
  for (std::uint32_t level = top; variant.writes_output && level-- != 0;) {
    over_tiles("scan_tiles", level, level == 0 ? call.output : levels[level], call.fold.empty,
               scan_flags(level != 0 || call.inclusive, call.fold));
  }
}

}  // namespace bifold::detail
