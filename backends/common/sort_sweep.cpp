#include <algorithm>

#include "backends/common/sort.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

constexpr unsigned digit_bits = 8;
constexpr std::size_t bins = std::size_t{1} << digit_bits;

// Tuned on an H100, within the 48 KiB of local memory that NVIDIA's OpenCL allows.
constexpr SweepShape narrow_keys{.threads = 384, .items = 28, .resident = 2};
constexpr SweepShape narrow_pairs{.threads = 448, .items = 20, .resident = 2};
constexpr SweepShape wide{.threads = 448, .items = 12, .resident = 2};
constexpr SweepShape few_keys{.threads = 256, .items = 16, .resident = 2};
constexpr std::size_t few_keys_up_to = std::size_t{1} << 19U;
constexpr std::size_t histogram_threads = 512;
constexpr std::size_t histogram_items = 16;
constexpr std::size_t histogram_resident = 4;

// A count shares its word with two bits of state.
std::size_t count_bytes(std::size_t n) { return n < (std::size_t{1} << 30U) ? 4 : 8; }

}  // namespace

SweepShape sweep_shape(const SortCall& call) {
  if (call.keys.count <= few_keys_up_to) return few_keys;
  if (call.key.size == 8 || (call.values && call.values->element_size == 8)) return wide;
  return call.values ? narrow_pairs : narrow_keys;
}

detail::RecipeKey sweep_key(const SortCall& call, const SweepShape& shape) {
  const detail::RecipeKey radix = radix_key(call);
  return {radix[0],      radix[1],    radix[2],       radix[3],
          shape.threads, shape.items, shape.resident, count_bytes(call.keys.count)};
}

detail::Recipe sweep_recipe(const detail::RecipeKey& key) {
  const auto [key_bytes, floats, word, words, threads, items, resident, count_size] = key;
  detail::Recipe recipe =
      radix_recipe(kernels::sort_sweep, key, digit_bits, {"histogram", "sweep"});
  recipe.define({{"THREADS", cat(threads)},
                 {"ITEMS", cat(items)},
                 {"RESIDENT", cat(resident)},
                 {"Count", detail::word_name(count_size)},
                 {"HISTOGRAM_THREADS", cat(histogram_threads)},
                 {"HISTOGRAM_ITEMS", cat(histogram_items)}});
  recipe.include({kernels::ptx, kernels::look_back, kernels::sector_stores, kernels::sort_histogram,
                  kernels::tally, kernels::tile_rank, kernels::warp_rank});
  recipe.max_registers = detail::registers_for(threads * resident);
  return recipe;
}

void sort_in_sweeps(Queue& queue, const SortCall& call) {
  const SweepShape shape = sweep_shape(call);
  const detail::Builtin& program = detail::builtin(queue, sweep_recipe, sweep_key(call, shape));
  const std::size_t n = call.keys.count;
  const std::size_t tiles = detail::divide_up(n, shape.threads * shape.items);
  const RadixPasses passes{queue, call, digit_bits};

  // Rows of one count for each bin: a histogram for each pass, the passes' tickets, and the tiles.
  const detail::Scratch scratch{queue, passes.count() + 1 + tiles, bins * count_bytes(n)};
  const detail::Region& board = scratch.region();
  const detail::Region tickets = slice(board, passes.count(), 1);
  const detail::Region tile_counts = slice(board, passes.count() + 1, tiles);
  detail::fill(queue, {board.allocation, 0, board.bytes(), 1}, detail::bytes_of(std::byte{0}));

  const std::size_t counters = std::min(detail::divide_up(n, histogram_threads * histogram_items),
                                        histogram_resident * queue.device().info().compute_units);
  detail::run(queue, program[0], detail::whole_groups(counters, histogram_threads), call.keys,
              board, call.length, passes.flip(), call.begin_bit, call.end_bit);

  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    detail::run(queue, program[1], detail::whole_groups(tiles, shape.threads), from.keys, to.keys,
                from.values, to.values, slice(board, pass, 1), tickets, tile_counts, call.length,
                passes.flip(), passes.shift(pass), passes.mask(pass), pass);
  }
  passes.finish(queue);
}

}  // namespace bifold::backend
