#include "algorithms/sort/cpu/sort.hpp"

#include <algorithm>
#include <cstdint>

#include "algorithms/sort/tuning.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

ProgramSpec CpuSortVariant::spec() const {
  namespace tuning = cpu_sort_tuning;
  const std::size_t element_bytes = types.key_bytes + (types.word_bytes * types.value_words);
  ProgramSpec spec = radix_spec("algorithms/sort/cpu/sort.kernel", types, tuning::digit_bits);
  spec.define({{"SAMPLES", cat(tuning::samples)},
               {"CACHED_KEYS", cat(tuning::cached_bytes / element_bytes)},
               {"INSERTION_SORT_UP_TO", cat(tuning::insertion_sort_up_to)},
               {"BATCH", cat(tuning::batch)},
               {"READ_AHEAD_BYTES", cat(tuning::read_ahead_bytes)}});
  return spec;
}

void sort_on_cpu(Queue& queue, const SortCall& call) {
  namespace tuning = cpu_sort_tuning;
  constexpr std::size_t buckets = std::size_t{1} << tuning::digit_bits;
  const InternalProgram& program = internal_program(queue, CpuSortVariant{radix_types(call)});
  const RadixPasses passes{queue, call, tuning::digit_bits};
  const RadixPasses::Arrays primary = passes.primary();
  const RadixPasses::Arrays alternate = passes.alternate();
  const std::size_t n = call.keys.count;
  const std::span mask = passes.sorted_bits();
  const auto sort_buckets = [&](std::size_t workers, const Region& starts, const Region& counter) {
    run(queue, program.kernel("sort_buckets"), whole_groups(workers, 1), primary.keys,
        alternate.keys, primary.values, alternate.values, starts, counter, call.length,
        passes.flip(), mask);
  };
  if (n < 2 * tuning::smallest_chunk) return sort_buckets(1, {}, {});

  const std::size_t cores = queue.device().info().compute_units;
  const std::size_t chunks =
      std::min({n / tuning::smallest_chunk, tuning::chunks_per_core * cores, tuning::max_chunks});
  const Scratch scratch{queue, ((chunks + 1) * buckets) + 1, sizeof(std::uint64_t)};
  const Region counter = slice(scratch.region(), 0, 1);
  const Region starts = slice(scratch.region(), 1, buckets);
  const Region counts = slice(scratch.region(), 1 + buckets, chunks * buckets);
  run(queue, program.kernel("count"), whole_groups(chunks, 1), primary.keys, counts, call.length,
      passes.flip(), mask);
  run(queue, program.kernel("partition"), whole_groups(chunks, 1), primary.keys, alternate.keys,
      primary.values, alternate.values, counts, starts, counter, call.length, passes.flip(), mask);
  sort_buckets(std::min(cores, buckets), starts, counter);
}

}  // namespace bifold::detail
