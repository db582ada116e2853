#include <algorithm>

#include "backends/common/sort.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

constexpr unsigned portable_digit_bits = 4;
constexpr std::size_t lanes = 128;
constexpr std::size_t items = 16;
constexpr std::size_t chunks_per_compute_unit = 8;
constexpr std::size_t max_chunks = 256;  // each reads the counts of all the others

}  // namespace

detail::Recipe portable_sort_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe =
      radix_recipe(kernels::sort_portable, key, portable_digit_bits, {"count", "scatter"});
  recipe.define({{"LANES", detail::cat(lanes)}, {"ITEMS", detail::cat(items)}});
  return recipe;
}

void sort_portably(Queue& queue, const SortCall& call) {
  const detail::Builtin& program = detail::builtin(queue, portable_sort_recipe, radix_key(call));
  const std::size_t n = call.keys.count;
  const std::size_t wanted =
      std::min(max_chunks, chunks_per_compute_unit * queue.device().info().compute_units);
  const std::size_t chunk = detail::round_up(detail::divide_up(n, wanted), lanes * items);
  const std::size_t chunks = detail::divide_up(n, chunk);

  const RadixPasses passes{queue, call, portable_digit_bits};
  const detail::Scratch counts{queue, chunks << portable_digit_bits, sizeof(std::uint64_t)};
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    detail::run(queue, program[0], groups_of_up_to(lanes, program[0], chunks), from.keys,
                counts.region(), call.length, chunk, passes.flip(), passes.shift(pass),
                passes.mask(pass));
    detail::run(queue, program[1], groups_of_up_to(lanes, program[1], chunks), from.keys, to.keys,
                from.values, to.values, counts.region(), call.length, chunk, passes.flip(),
                passes.shift(pass), passes.mask(pass));
  }
  passes.finish(queue);
}

}  // namespace bifold::backend
