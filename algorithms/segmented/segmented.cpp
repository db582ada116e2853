#include <bifold/segmented.hpp>

#include <algorithm>

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/sort/checks.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view offset_span = "the offset span";

std::size_t segments_in(const Region& offsets) {
  return std::max<std::size_t>(offsets.count, 1) - 1;
}

}  // namespace

void segmented_reduce(Queue& queue, const Fold& fold, const Formula& input, const Region& offsets,
                      const List& results) {
  const Checks check{"segmented_reduce", queue};
  check.supported(fold);
  if (results.elements.count != segments_in(offsets)) {
    check.refuse(offset_span, " holds ", counted(offsets.count, "element"), ", but ",
                 counted(results.elements.count, "result"), " need ", results.elements.count + 1,
                 ": each segment's start, and the last one's end");
  }
  Spans spans{check};
  spans.reads(input);
  spans.also_reads(offset_span, {offsets});
  const LengthArgument segments = spans.also_writes("the result span", results);
  spans.run(queue, [&] {
    dispatch_segmented_scan(queue, {fold, input, spans.length(), true, {}, results.elements},
                            {offsets, segments});
  });
}

void segmented_sort(Queue& queue, const Type& key, const List& keys,
                    const std::optional<List>& values, const Region& offsets,
                    const SortOptions& options) {
  const Checks check{values ? "segmented_sort_by_key" : "segmented_sort", queue};
  Spans spans{check};
  const SortCall call = checked_sort(check, spans, key, keys, values, options);
  spans.also_reads(offset_span, {offsets});
  check.fits_32_bits({"the key span", keys.elements});
  check.fits_32_bits({offset_span, offsets});
  spans.run(queue,
            [&] { dispatch_segmented_sort(queue, call, {offsets, {segments_in(offsets)}}); });
}

}  // namespace bifold::detail
