#include <bit>
#include <cstdint>

#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/programs.hpp"
#include "algorithms/exact/scatter.hpp"
#include "algorithms/exact/tuning.hpp"
#include "algorithms/sort/dispatch.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

void scatter_sorted(Queue& queue, const Scatter& call) {
  const std::size_t n = call.terms.count;
  const auto key_bits = static_cast<unsigned>(std::bit_width(call.output.count - 1));
  const Type key = key_bits <= 32 ? type_of<std::uint32_t> : type_of<std::uint64_t>;
  const SortedScatterVariant variant{call.term.size, call.index, key, exact_tuning::sorted_items};
  const InternalProgram& program = internal_program(queue, variant);
  const Scratch keys{queue, n, key.size};
  const Scratch terms{queue, n, call.term.size};
  const SumCells slots = zeroed_cells(queue, n / exact_tuning::short_run, full_range(call.term));

  run(queue, program.kernel("copy_pairs"), divide_up(n, variant.items), call.terms, call.indices,
      call.length, call.size, call.bad_index(), keys.region(), terms.region());
  dispatch_sort(queue, {key, keys.region(), terms.region(), call.length, false, 0, key_bits});

  const KernelState& add_runs = program.kernel("add_runs");
  const std::size_t group_size = groups_of_up_to(exact_tuning::group_size, add_runs, 1).items()[0];
  const std::size_t tile = group_size * variant.items;
  run(queue, add_runs, whole_groups(divide_up(n, tile), group_size), keys.region(), terms.region(),
      call.length, call.size, memory_of(slots), shape_of(slots), call.output,
      LocalArgument{tile, sizeof(std::uint32_t)});
  run(queue, program.kernel("finish_long_runs"), slots.count, keys.region(), memory_of(slots),
      shape_of(slots), call.output);
}

}  // namespace bifold::detail
