#include "algorithms/spatial/rows/row_lister.hpp"

#include <bifold/scan.hpp>
#include <bifold/segmented.hpp>
#include <bifold/transfer.hpp>

#include <bit>
#include <limits>

#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {
namespace {

using Offsets = Span<std::uint64_t>;
using Indices = Span<std::uint32_t>;

constexpr std::size_t most_listed = std::numeric_limits<std::uint32_t>::max();

void check_rows(const RowLister& lister) {
  if (lister.rows < most_listed) return;
  lister.check.refuse("there are ", lister.rows,
                      " queries, but a call takes fewer than 2^32 - 1; work on them in parts");
}

void count_rows(const RowLister& lister, const Offsets& offsets) {
  lister.launch(offsets, {});
  const Offsets lengths = offsets.subspan(0, lister.rows);
  exclusive_scan(lister.queue, lengths, lengths, {.total = offsets.subspan(lister.rows)});
}

void list_rows(const RowLister& lister, const Offsets& offsets, const Indices& indices) {
  const auto& [check, queue, rows, columns, ascending, launch] = lister;
  const Indices segments = SpanAccess::allocate<std::uint32_t>(check.call(), queue, rows + 1);
  const auto find_segments =
      internal_program(queue, RowSegmentsVariant{})
          .kernel<Span<const u64>, u32, u64, Span<u32>, FaultArgument>("find_segments");
  find_segments(
      queue, rows + 1, offsets, rows, indices.size(), segments,
      FaultArgument{
          "the index span has no room for all the results; the last offset is their number",
          check.call()});
  if (indices.empty() || columns == 0) return;
  launch(offsets, indices);
  if (ascending)
    segmented_sort(queue, indices, segments,
                   {.end_bit = static_cast<int>(std::bit_width(columns - 1))});
}

}  // namespace

void RowLister::into(const Offsets& offsets, const Indices& indices, const Region& queries) const {
  check_rows(*this);
  Spans spans{check};
  spans.also_reads("the query span", {queries});
  spans.also_writes("the offset span", {SpanAccess::region(offsets)});
  spans.also_writes("the index span", {SpanAccess::region(indices)});
  check.fits_32_bits({"the index span", SpanAccess::region(indices)});
  if (offsets.size() != rows + 1) {
    check.refuse("the offset span holds ", counted(offsets.size(), "element"), ", but needs ",
                 rows + 1, ": each row's start, and the last one's end");
  }
  spans.run(queue, [&] {
    count_rows(*this, offsets);
    list_rows(*this, offsets, indices);
  });
}

CompressedRows RowLister::awaited() const {
  check_rows(*this);
  Call call{check.call(), queue};
  return check.naming_the_call([&] {
    CompressedRows made{{queue, rows + 1}, {}};
    count_rows(*this, made.offsets);
    const std::uint64_t needed = to_host(queue, made.offsets.subspan(rows)).front();
    if (needed > most_listed)
      check.refuse("there are ", needed,
                   " results, but a call lists fewer than 2^32; work in parts");
    made.indices = {queue, needed};
    if (needed != 0) list_rows(*this, made.offsets, made.indices);
    call.end({named("the offset span", made.offsets), named("the index span", made.indices)});
    return made;
  });
}

}  // namespace bifold::detail
