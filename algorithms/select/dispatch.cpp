#include "algorithms/select/select.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "hal/fusion/expression_text.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t votes_in_word = 32;

// Tuned on an H100.
constexpr SlabTuning select_tuning{.threads = 256, .most_rows = 32, .resident = 4};
constexpr std::size_t few_up_to = std::size_t{1} << 19U;
constexpr std::size_t rows_for_few = 4;

// Of the 48 KiB of local memory that NVIDIA's OpenCL allows.
constexpr std::size_t shelf_bytes = 46 * std::size_t{1024};

bool stages(const RecipeKey& key) { return key[1] == 1 && key[0] <= sizeof(std::uint64_t); }

// Which term of the condition is the input, counted from 1; or 0.
std::size_t input_term(const SelectCall& call) {
  const std::vector<Term>& terms = call.condition.terms;
  const auto found = std::ranges::find_if(terms, [&](const Term& term) {
    const Region& own = term.list.elements;
    return term.role == Role::vector && own.allocation == call.input.allocation &&
           own.offset == call.input.offset && own.element_size == call.input.element_size;
  });
  return found == terms.end() ? 0 : static_cast<std::size_t>(found - terms.begin()) + 1;
}

}  // namespace

void dispatch_select(Queue& queue, const SelectCall& call) {
  if (call.length.capacity == 0) {
    const Bytes zero(sizeof(std::uint64_t));
    fill(queue, call.count, std::span{zero}.first(call.count.element_size));
    if (!call.closes_indices) return;
    return fill(queue, slice(call.indices, 0, 1), std::span{zero}.first(call.indices.element_size));
  }
  family_for(queue) == Family::nvidia ? select_in_one_pass(queue, call)
                                      : select_portably(queue, call);
}

RecipeKey select_key(const SelectCall& call) {
  const bool moves = call.output.count != 0;
  const std::size_t word = moves ? std::min(word_size(call.input), word_size(call.output)) : 1;
  const bool wide = call.length.capacity > std::numeric_limits<std::uint32_t>::max();
  return {word, moves ? call.input.element_size / word : 0,
          call.indices.count == 0 ? 0 : call.indices.element_size, call.partitions ? 1U : 0U,
          wide ? 8U : 4U};
}

void describe_output(ProgramSpec& recipe, const RecipeKey& key) {
  recipe.define({{"Word", word_name(key[0])},
                 {"VALUE_WORDS", cat(key[1])},
                 {"HAS_INDICES", key[2] == 0 ? "0" : "1"},
                 {"Index", word_name(std::max<std::size_t>(key[2], 4))},
                 {"PARTITIONS", cat(key[3])},
                 {"Count", word_name(key[4])}});
}

ProgramSpec vote_recipe(const RecipeKey& /*key*/) {
  return {kernel_file("algorithms/select/portable/vote.kernel"), {}, {"vote"}};
}

ProgramSpec compact_recipe(const RecipeKey& key) {
  ProgramSpec recipe{kernel_file("algorithms/select/portable/compact.kernel"), {}, {"compact"}};
  describe_output(recipe, key);
  return recipe;
}

void select_portably(Queue& queue, const SelectCall& call) {
  const Fusion condition{nullptr, &call.condition};
  const Builtin& vote = builtin(queue, vote_recipe, {}, condition);
  const Builtin& compact = builtin(queue, compact_recipe, select_key(call));
  const Fold sum = counting_fold(call.length.capacity);
  const std::size_t words = divide_up(call.length.capacity, votes_in_word);
  const Scratch votes{queue, words, sizeof(std::uint32_t)};
  const Scratch starts{queue, words + 1, sum.type.size};
  const Region total = slice(starts.region(), words, 1);

  run_fused(queue, vote[0], words, condition, votes.region(), words, call.length);
  Formula counts = formula_of(element_of<std::uint32_t>, {votes.region()});
  counts.text.expression = "popcount(x)";
  dispatch_scan(queue, {sum, counts, {words}, false, slice(starts.region(), 0, words), total});

  // Some drivers take fewer than 2^32 work-items.
  const bool by_words =
      queue.device().info().kind == DeviceKind::cpu || words * votes_in_word >> 31U != 0;
  const std::size_t each = by_words ? votes_in_word : 1;
  run_selecting(queue, compact[0], words * votes_in_word / each, {}, call, votes.region(),
                starts.region(), total, static_cast<std::uint32_t>(each));
}

RecipeKey slab_key(const SelectCall& call, const SlabTuning& tuning, std::size_t more_bytes) {
  RecipeKey key = select_key(call);
  const bool lists = key[2] != 0 || (key[1] != 0 && !stages(key));
  const std::size_t bytes =
      (lists ? sizeof(std::uint16_t) : 0) + (stages(key) ? key[0] : 0) + more_bytes;
  const std::size_t rows = call.length.capacity <= few_up_to ? rows_for_few : tuning.most_rows;
  key[5] = tuning.threads;
  key[6] = std::min(rows,
                    shelf_bytes / ((tuning.threads - warp_size) * std::max<std::size_t>(bytes, 1)));
  key[7] = tuning.resident;
  return key;
}

ProgramSpec slab_recipe(const Source& source, std::string kernel, const RecipeKey& key) {
  ProgramSpec recipe = tiled_recipe(source, std::move(kernel), key[5], key[7]);
  describe_output(recipe, key);
  recipe.define({{"SLAB_ROWS", cat(key[6])}, {"STAGES", stages(key) ? "1" : "0"}});
  return recipe;
}

std::size_t slab_tiles(const RecipeKey& key, std::size_t n) noexcept {
  return (n / ((key[5] - warp_size) * key[6])) + 1;
}

Range slab_range(const Queue& queue, const RecipeKey& key, std::size_t tiles) {
  return whole_groups(std::min(tiles, key[7] * queue.device().info().compute_units), key[5]);
}

RecipeKey one_pass_select_key(const SelectCall& call) {
  RecipeKey key = slab_key(call, select_tuning, 0);
  if (stages(key)) key[8] = input_term(call);
  return key;
}

ProgramSpec one_pass_select_recipe(const RecipeKey& key) {
  ProgramSpec recipe =
      slab_recipe(kernel_file("algorithms/select/nvidia/single_pass_select.kernel"), "select", key);
  if (key[8] != 0) recipe.define({{"INPUT_TERM", cat("TERM_", key[8])}});
  return recipe;
}

void select_in_one_pass(Queue& queue, const SelectCall& call) {
  const Fold sum = counting_fold(call.length.capacity);
  const Fusion fusion{&sum, &call.condition};
  const RecipeKey key = one_pass_select_key(call);
  const Builtin& program = builtin(queue, one_pass_select_recipe, key, fusion);

  const Scratch passing{queue, call.partitions ? 1U : 0U, sum.type.size};
  if (call.partitions) {
    Formula ones = call.condition;
    ones.text.expression = cat("(", ExpressionText{ones.text.expression}.plain(), ") != 0");
    reduce_in_any_order(queue, {sum, ones, call.length, true, {}, passing.region()});
  }

  const std::size_t tiles = slab_tiles(key, call.length.capacity);
  run_selecting(queue, program[0], slab_range(queue, key, tiles), fusion, call, passing.region(),
                tile_state_for(queue, tiles, sum.type.size));
}

}  // namespace bifold::detail
