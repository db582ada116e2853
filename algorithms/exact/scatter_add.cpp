#include <bifold/exact_sum.hpp>

#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/programs.hpp"
#include "algorithms/exact/scatter.hpp"
#include "algorithms/exact/tuning.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

void scatter_directly(Queue& queue, const Scatter& call, const SumCells& cells) {
  const DirectScatterVariant variant{call.term.size, call.index,
                                     is_cpu(queue) ? 1 : exact_tuning::direct_items};
  run(queue, internal_program(queue, variant).kernel("scatter_terms"),
      divide_up(call.terms.count, variant.items), call.terms, call.indices, call.length, call.size,
      call.bad_index(), memory_of(cells), shape_of(cells));
}

void dispatch_scatter(Queue& queue, const Scatter& call) {
  // Below the promised 48 bytes a term plus 1 MiB, since the pool rounds sizes up.
  const std::size_t scratch_bytes = (46 * call.terms.count) + (std::size_t{1} << 19U);
  const SumRange range = full_range(call.term);
  const std::size_t count = call.output.count;
  const std::size_t bytes = count * cell_bytes(range);
  if (count * call.words_per_term() > exact_tuning::most_direct_words || bytes > scratch_bytes ||
      bytes > queue.device().info().max_allocation_bytes)
    return scatter_sorted(queue, call);

  const SumCells cells = zeroed_cells(queue, count, range);
  if (!scatter_privatized(queue, call, cells) &&
      !scatter_partitioned(queue, call, cells, scratch_bytes - bytes))
    scatter_directly(queue, call, cells);
  add_to_totals(queue, call.term, cells, call.output);
}

}  // namespace

void scatter_add(Queue& queue, const Type& term, const List& values, const Type& index,
                 const List& indices, const List& output) {
  const Checks check{"scatter_add", queue};
  check.supported(term);
  Spans spans{check};
  spans.reads("the value span", values);
  spans.reads("the index span", indices);
  const LengthArgument size = spans.also_writes("the output", output);
  const Scatter call{term,           index, values.elements, indices.elements, output.elements,
                     spans.length(), size};
  spans.run(queue, [&] {
    if (call.terms.count != 0) dispatch_scatter(queue, call);
  });
}

}  // namespace bifold::detail
