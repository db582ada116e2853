#include <algorithm>

#include "backends/common/sort.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

constexpr unsigned portable_digit_bits = 4;
constexpr std::size_t portable_lanes = 128;
constexpr std::size_t portable_items = 16;

// Every group reads the counts of all the others.
constexpr std::size_t max_chunks = 256;

detail::Recipe portable_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe =
      radix_recipe(kernels::sort_portable, key, portable_digit_bits, {"count", "scatter"});
  recipe.options.defines.push_back({"LANES", detail::cat(portable_lanes)});
  recipe.options.defines.push_back({"ITEMS", detail::cat(portable_items)});
  return recipe;
}

}  // namespace

const CountingSort portable_sort{portable_recipe, portable_digit_bits,
                                 portable_lanes* portable_items, 8, portable_lanes};

void sort_by_counting(Queue& queue, const SortCall& call, const CountingSort& kernels) {
  const detail::Builtin& program = detail::builtin(queue, kernels.recipe, radix_key(call));
  const std::size_t n = call.keys.count;
  const std::size_t wanted =
      std::min(max_chunks, kernels.chunks_per_compute_unit * queue.device().info().compute_units);
  const std::size_t chunk = detail::round_up(detail::divide_up(n, wanted), kernels.chunk_unit);
  const std::size_t chunks = detail::divide_up(n, chunk);

  const RadixPasses passes{queue, call, kernels.digit_bits};
  const detail::Scratch counts{queue, chunks << kernels.digit_bits, sizeof(std::uint64_t)};
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    detail::run(queue, program[0], groups_of_up_to(kernels.group_size, program[0], chunks),
                from.keys, counts.region(), n, chunk, passes.flip(), passes.shift(pass),
                passes.mask(pass));
    detail::run(queue, program[1], groups_of_up_to(kernels.group_size, program[1], chunks),
                from.keys, to.keys, from.values, to.values, counts.region(), n, chunk,
                passes.flip(), passes.shift(pass), passes.mask(pass));
  }
  passes.finish(queue);
}

}  // namespace bifold::backend
