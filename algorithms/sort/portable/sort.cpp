#include <algorithm>

#include "algorithms/sort/sort.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr unsigned portable_digit_bits = 4;
constexpr std::size_t lanes = 128;
constexpr std::size_t items = 16;
constexpr std::size_t chunks_per_compute_unit = 8;
constexpr std::size_t max_chunks = 256;  // each reads the counts of all the others

}  // namespace

ProgramSpec portable_sort_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/sort/portable/sort.kernel"), key,
                                    portable_digit_bits, {"count", "scatter"});
  recipe.define({{"LANES", cat(lanes)}, {"ITEMS", cat(items)}});
  return recipe;
}

void sort_portably(Queue& queue, const SortCall& call) {
  const Builtin& program = builtin(queue, portable_sort_recipe, radix_key(call));
  const std::size_t n = call.keys.count;
  const std::size_t wanted =
      std::min(max_chunks, chunks_per_compute_unit * queue.device().info().compute_units);
  const std::size_t chunk = round_up(divide_up(n, wanted), lanes * items);
  const std::size_t chunks = divide_up(n, chunk);

  const RadixPasses passes{queue, call, portable_digit_bits};
  const Scratch counts{queue, chunks << portable_digit_bits, sizeof(std::uint64_t)};
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    run(queue, program[0], groups_of_up_to(lanes, program[0], chunks), from.keys, counts.region(),
        call.length, chunk, passes.flip(), passes.shift(pass), passes.mask(pass));
    run(queue, program[1], groups_of_up_to(lanes, program[1], chunks), from.keys, to.keys,
        from.values, to.values, counts.region(), call.length, chunk, passes.flip(),
        passes.shift(pass), passes.mask(pass));
  }
  passes.finish(queue);
}

}  // namespace bifold::detail
