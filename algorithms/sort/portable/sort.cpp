#include "algorithms/sort/portable/sort.hpp"

#include <algorithm>

#include "algorithms/sort/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

ProgramSpec PortableSortVariant::spec() const {
  namespace tuning = portable_sort_tuning;
  ProgramSpec spec = radix_spec("algorithms/sort/portable/sort.kernel", types, tuning::digit_bits);
  spec.define({{"LANES", cat(tuning::lanes)}, {"ITEMS", cat(tuning::items)}});
  return spec;
}

void sort_portably(Queue& queue, const SortCall& call) {
  namespace tuning = portable_sort_tuning;
  const InternalProgram& program = internal_program(queue, PortableSortVariant{radix_types(call)});
  const KernelState& count = program.kernel("count");
  const KernelState& scatter = program.kernel("scatter");
  const std::size_t n = call.keys.count;
  const std::size_t wanted = std::min(
      tuning::max_chunks, tuning::chunks_per_compute_unit * queue.device().info().compute_units);
  const std::size_t chunk = round_up(divide_up(n, wanted), tuning::lanes * tuning::items);
  const std::size_t chunks = divide_up(n, chunk);

  const RadixPasses passes{queue, call, tuning::digit_bits};
  const Scratch counts{queue, chunks << tuning::digit_bits, sizeof(std::uint64_t)};
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    run(queue, count, groups_of_up_to(tuning::lanes, count, chunks), from.keys, counts.region(),
        call.length, chunk, passes.flip(), passes.shift(pass), passes.mask(pass));
    run(queue, scatter, groups_of_up_to(tuning::lanes, scatter, chunks), from.keys, to.keys,
        from.values, to.values, counts.region(), call.length, chunk, passes.flip(),
        passes.shift(pass), passes.mask(pass));
  }
  passes.copy_back(queue);
}

}  // namespace bifold::detail
