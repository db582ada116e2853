#include <algorithm>
#include <cstdint>

#include "algorithms/sort/sort.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr unsigned digit_bits = 8;
constexpr std::size_t buckets = std::size_t{1} << digit_bits;
constexpr std::size_t cached_bytes = std::size_t{1} << 20U;  // of a bucket that is sorted in one go
constexpr std::size_t smallest_chunk = 32768;
constexpr std::size_t chunks_per_core = 2;
constexpr std::size_t max_chunks = 256;  // each reads the counts of all the others

ProgramSpec sort_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/sort/cpu/sort.kernel"), key, digit_bits,
                                    {"count", "split", "finish"});
  const std::size_t element_size = key[0] + (key[2] * key[3]);
  recipe.options.defines.push_back({"CACHED_KEYS", cat(cached_bytes / element_size)});
  return recipe;
}

Range one_each(std::size_t groups) { return Range{groups}.in_groups_of(1); }

}  // namespace

void sort_on_cpu(Queue& queue, const SortCall& call) {
  const Builtin& program = builtin(queue, sort_recipe, radix_key(call));
  const RadixPasses passes{queue, call, digit_bits};
  const RadixPasses::Arrays home = passes.from(0);
  const RadixPasses::Arrays spare = passes.to(0);
  const std::size_t n = call.keys.count;
  const std::span mask = passes.sorted_bits();
  const auto finish = [&](std::size_t workers, const Region& starts, const Region& ticket) {
    run(queue, program[2], one_each(workers), home.keys, spare.keys, home.values, spare.values,
        starts, ticket, call.length, passes.flip(), mask);
  };
  if (n < 2 * smallest_chunk) return finish(1, {}, {});

  const std::size_t cores = queue.device().info().compute_units;
  const std::size_t chunks = std::min({n / smallest_chunk, chunks_per_core * cores, max_chunks});
  const Scratch scratch{queue, ((chunks + 1) * buckets) + 1, sizeof(std::uint64_t)};
  const Region ticket = slice(scratch.region(), 0, 1);
  const Region starts = slice(scratch.region(), 1, buckets);
  const Region counts = slice(scratch.region(), 1 + buckets, chunks * buckets);
  run(queue, program[0], one_each(chunks), home.keys, counts, call.length, passes.flip(), mask);
  run(queue, program[1], one_each(chunks), home.keys, spare.keys, home.values, spare.values, counts,
      starts, ticket, call.length, passes.flip(), mask);
  finish(std::min(cores, buckets), starts, ticket);
}

}  // namespace bifold::detail
