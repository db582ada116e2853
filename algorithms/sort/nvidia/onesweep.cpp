#include <algorithm>

#include "algorithms/sort/sort.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr unsigned digit_bits = 8;
constexpr std::size_t bins = std::size_t{1} << digit_bits;
static_assert(zeroed_scratch_words > 64 / digit_bits * bins);

// Tuned on an H100, within the 48 KiB of local memory that NVIDIA's OpenCL allows.
constexpr SweepShape narrow_keys{.threads = 384, .items = 28, .resident = 2};
constexpr SweepShape narrow_pairs{.threads = 448, .items = 20, .resident = 2};
constexpr SweepShape wide{.threads = 448, .items = 12, .resident = 2};
constexpr SweepShape few_keys{.threads = 256, .items = 16, .resident = 2};
constexpr std::size_t few_keys_up_to = std::size_t{1} << 19U;  // twice that for bare 32-bit keys
constexpr SweepShape finishing{.threads = 448, .items = 12, .resident = 2};
constexpr std::size_t window = finishing.threads * finishing.items;
constexpr std::size_t planned_from = std::size_t{1} << 22U;
constexpr std::size_t histogram_threads = 512;
constexpr std::size_t histogram_items = 16;
constexpr std::size_t histogram_resident = 4;

// A count shares its word with two bits of state.
std::size_t count_bytes(std::size_t n) { return n < (std::size_t{1} << 30U) ? 4 : 8; }

/// What the launches of one sort share, in rows of one count for each bin.
class SweepWords {
 public:
  SweepWords(Queue& queue, std::size_t passes, std::size_t tiles, std::size_t count_size)
      : rows_{queue, passes + single_rows + tiles, bins * count_size}, passes_{passes} {}

  [[nodiscard]] Region histograms() const { return slice(rows_.region(), 0, passes_); }
  [[nodiscard]] Region plan() const { return row(0); }

  /// These three start as zeros.
  [[nodiscard]] Region tickets() const { return row(1); }
  [[nodiscard]] Region list_counters() const { return row(2); }
  [[nodiscard]] Region tile_counts() const { return rows_from(single_rows); }
  [[nodiscard]] Region cleared() const { return rows_from(1); }

 private:
  static constexpr std::size_t single_rows = 3;

  [[nodiscard]] Region row(std::size_t after_histograms) const {
    return slice(rows_.region(), passes_ + after_histograms, 1);
  }
  [[nodiscard]] Region rows_from(std::size_t after_histograms) const {
    const std::size_t first = passes_ + after_histograms;
    return slice(rows_.region(), first, rows_.region().count - first);
  }

  Scratch rows_;
  std::size_t passes_;
};

// Keys of 32 bits alone gain little from a finish, and larger values do not fit its window.
bool may_finish(const RecipeKey& radix) {
  const std::size_t words = radix[3];
  return words == 0 ? radix[0] == 8 : words == 1 && radix[2] <= 8;
}

}  // namespace

SweepShape sweep_shape(const SortCall& call) {
  const bool bare = call.key.size == 4 && !call.values;
  if (call.keys.count <= (bare ? 2 : 1) * few_keys_up_to) return few_keys;
  if (call.key.size == 8 || (call.values && call.values->element_size == 8)) return wide;
  return call.values ? narrow_pairs : narrow_keys;
}

RecipeKey sweep_key(const SortCall& call, const SweepShape& shape, Values values) {
  const RecipeKey radix = radix_key(call);
  return {radix[0],
          radix[1],
          radix[2],
          radix[3],
          shape.threads,
          shape.items,
          shape.resident,
          count_bytes(call.keys.count),
          values == Values::given ? 0U : 1U};
}

ProgramSpec sweep_recipe(const RecipeKey& key) {
  const auto [key_bytes, floats, word, words, threads, items, resident, count_size, numbers] = key;
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/sort/nvidia/onesweep.kernel"), key,
                                    digit_bits, {"histogram", "sweep"});
  recipe.define({{"THREADS", cat(threads)},
                 {"ITEMS", cat(items)},
                 {"RESIDENT", cat(resident)},
                 {"NUMBERING", cat(numbers)},
                 {"Count", word_name(count_size)},
                 {"LONGEST_RUN", cat(may_finish(key) && count_size == 4 ? window / 10 * 9 : 0)},
                 {"HISTOGRAM_THREADS", cat(histogram_threads)},
                 {"HISTOGRAM_ITEMS", cat(histogram_items)}});
  recipe.max_registers = registers_for(threads * resident);
  return recipe;
}

RecipeKey finish_key(const SortCall& call) { return radix_key(call); }

ProgramSpec finish_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/sort/nvidia/local_sort.kernel"), key,
                                    digit_bits, {"finish"});
  recipe.define({{"THREADS", cat(finishing.threads)},
                 {"ITEMS", cat(finishing.items)},
                 {"RESIDENT", cat(finishing.resident)},
                 {"Count", "u32"}});
  recipe.max_registers = registers_for(finishing.threads * finishing.resident);
  return recipe;
}

void sort_in_sweeps(Queue& queue, const SortCall& call, Values values) {
  const SweepShape shape = sweep_shape(call);
  const Builtin& program = builtin(queue, sweep_recipe, sweep_key(call, shape, values));
  const std::size_t n = call.keys.count;
  const std::size_t units = queue.device().info().compute_units;
  const std::size_t tiles = divide_up(n, shape.threads * shape.items);
  const RadixPasses passes{queue, call, digit_bits};
  const bool plans = n >= planned_from;
  const bool finishes =
      plans && passes.count() > 2 && may_finish(radix_key(call)) && count_bytes(n) == 4;

  const SweepWords words{queue, passes.count(), tiles, count_bytes(n)};
  const Region plan = plans ? words.plan() : Region{};
  const Scratch long_runs{queue, finishes ? n / (window - warp_size) : 0,
                          2 * sizeof(std::uint32_t)};
  const Region zeros = zeroed_scratch(queue);

  const std::size_t counting =
      std::min(divide_up(n, histogram_threads * histogram_items), histogram_resident * units);
  run(queue, program[0], whole_groups(counting, histogram_threads), call.keys,
      slice(zeros, 1, zeros.count - 1), zeros, words.histograms(), words.cleared(),
      words.cleared().bytes() / 16, plan, call.length, passes.flip(), call.begin_bit, call.end_bit);
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    run(queue, program[1], whole_groups(tiles, shape.threads), from.keys, to.keys, from.values,
        to.values, words.histograms(), words.tickets(), words.tile_counts(), plan, call.length,
        passes.flip(), call.begin_bit, call.end_bit, pass);
  }
  passes.finish(queue, plan);
  if (!finishes) return;
  run(queue, builtin(queue, finish_recipe, finish_key(call)).front(),
      whole_groups(finishing.resident * units, finishing.threads), call.keys, passes.from(0).values,
      plan, long_runs.region(), words.list_counters(), call.length, passes.flip(),
      passes.sorted_bits());
  sort_long_stretches(queue, call, passes, long_runs.region(), words.list_counters());
}

}  // namespace bifold::detail
