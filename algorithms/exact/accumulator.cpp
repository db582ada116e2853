#include <bifold/exact_sum.hpp>

#include "algorithms/exact/cells.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {

SumCells make_accumulator(Queue& queue, const Type& term, std::size_t count,
                          const AccumulatorOptions& options) {
  const Checks check{"Accumulator", queue};
  check.supported(term);
  if (count > most_sum_cells) check.refuse("there are ", count, " cells, but must be under 2^40");
  const SumRange range = range_for(check, term, options);
  SumCells cells;
  Spans{check}.run(queue, [&] { cells = zeroed_cells(queue, count, range); });
  return cells;
}

void read_accumulator(Queue& queue, const Type& term, const SumCells& cells, const Region& totals) {
  const Checks check{"Accumulator::read", queue};
  Spans spans{check};
  check.on_device({"the accumulator", memory_of(cells)});
  spans.writes("the output", {totals});
  check.same_count({"the output", totals}, "the accumulator", cells.count);
  spans.run(queue, [&] { read_cells(queue, term, cells, totals); });
}

void clear_accumulator(Queue& queue, const Type& term, const SumCells& cells) {
  const Checks check{"Accumulator::clear", queue};
  check.on_device({"the accumulator", memory_of(cells)});
  Spans{check}.run(queue, [&] { clear_cells(queue, term, cells); });
}

CheckedViewArgument as_view(const SumCells& cells) noexcept {
  static constexpr CheckedViewArgument::Faults faults{
      "accumulate: the accumulator has no such cell",
      "accumulate: a term for this cell is above the accumulator's `largest`"};
  return {{memory_of(cells), shape_of(cells)}, cells.range.largest, &faults};
}

}  // namespace bifold::detail
