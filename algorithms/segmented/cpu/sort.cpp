#include "algorithms/segmented/cpu/sort.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/segments.hpp"
#include "algorithms/sort/radix.hpp"

namespace bifold::detail {
namespace {

struct CpuSegmentedSortVariant {
  RadixTypes types;
  std::size_t offset_bytes = 0;

  bool operator==(const CpuSegmentedSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec spec = radix_spec("algorithms/segmented/cpu/sort.kernel", types);
    spec.define({{"Offset", word_name(offset_bytes)}});
    return spec;
  }
};

}  // namespace

void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments) {
  const InternalProgram& program = internal_program(
      queue, CpuSegmentedSortVariant{radix_types(call), segments.offsets.element_size});
  const std::size_t n = call.keys.count;
  const Region values = call.values.value_or(Region{});
  const Scratch keys{queue, n, call.keys.element_size};
  const Scratch order{queue, n, sizeof(std::uint32_t)};
  const Scratch labels{queue, n, sizeof(std::uint32_t)};

  run(queue, program.kernel("number"), std::max(n, segments.count.capacity), order.region(),
      segments.offsets, call.length, segments.count, bad_offsets(call.length));
  copy(queue, call.keys, keys.region());
  SortCall by_key = call;
  by_key.keys = keys.region();
  by_key.values = order.region();
  dispatch_sort(queue, by_key);

  run(queue, program.kernel("label"), n, order.region(), labels.region(), segments.offsets,
      call.length, segments.count);
  const auto label_bits = static_cast<unsigned>(std::bit_width(segments.count.capacity + 1));
  dispatch_sort(queue, {type_of<std::uint32_t>, labels.region(), order.region(), call.length, false,
                        0, std::min(label_bits, 32U)});

  const Scratch unsorted_values{queue, values.count, values.element_size};
  copy(queue, call.keys, keys.region());
  copy(queue, values, unsorted_values.region());
  run(queue, program.kernel("place"), n, keys.region(), call.keys, unsorted_values.region(), values,
      order.region(), segments.offsets, call.length, segments.count);
}

}  // namespace bifold::detail
