#include "backends/common/select.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "backends/common/tune.hpp"
#include "common_kernels.hpp"
#include "hal/allocation.hpp"
#include "hal/bits.hpp"
#include "hal/expression_text.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;
using detail::Region;

constexpr std::size_t votes_in_word = 32;

// Tuned on an H100.
#define select_threads TUNE("LTHR", 256)
#define select_rows TUNE("LROWS", 32)
#define select_resident TUNE("LRES", 4)

detail::Recipe select_recipe(const Source& source, const detail::RecipeKey& key,
                             std::string kernel) {
  return {source,
          {.defines = {{"Word", detail::word_name(key[0])},
                       {"VALUE_WORDS", cat(key[1])},
                       {"HAS_INDICES", key[2] == 0 ? "0" : "1"},
                       {"Index", detail::word_name(std::max<std::size_t>(key[2], 4))},
                       {"PARTITIONS", cat(key[3])},
                       {"Count", detail::word_name(key[4])}},
           .includes = {kernels::selected}},
          {std::move(kernel)}};
}

// Launches a kernel whose parameters start as selected.kernel's Output does.
template <class... Args>
void run_selecting(Queue& queue, const detail::KernelState& kernel, const Range& range,
                   const detail::Fusion& fusion, const SelectCall& call, const Args&... args) {
  const detail::FaultArgument no_room{"the output has no room for all the results",
                                      call.length.call, call.room < call.length.capacity};
  detail::run_fused(queue, kernel, range, fusion, call.input, call.output, call.indices, call.count,
                    call.room, std::uint32_t{call.count.element_size == 8},
                    std::uint32_t{call.closes_indices}, no_room, call.length, args...);
}

}  // namespace

detail::Fold counting_fold(std::size_t largest) {
  return largest <= std::numeric_limits<std::uint32_t>::max()
             ? detail::make_fold<std::uint32_t>(Op::sum, {})
             : detail::make_fold<std::uint64_t>(Op::sum, {});
}

detail::RecipeKey select_key(const SelectCall& call) {
  const bool moves = call.output.count != 0;
  const std::size_t word =
      moves ? std::min(detail::word_size(call.input), detail::word_size(call.output)) : 1;
  const bool wide = call.length.capacity > std::numeric_limits<std::uint32_t>::max();
  return {word, moves ? call.input.element_size / word : 0,
          call.indices.count == 0 ? 0 : call.indices.element_size, call.partitions ? 1U : 0U,
          wide ? 8U : 4U};
}

detail::Recipe vote_recipe(const detail::RecipeKey& /*key*/) {
  return {kernels::vote, {}, {"vote"}};
}

detail::Recipe compact_recipe(const detail::RecipeKey& key) {
  return select_recipe(kernels::compact, key, "compact");
}

void select_portably(Queue& queue, const SelectCall& call) {
  const detail::Fusion condition{nullptr, &call.condition};
  const detail::Builtin& vote = detail::builtin(queue, vote_recipe, {}, condition);
  const detail::Builtin& compact = detail::builtin(queue, compact_recipe, select_key(call));
  const detail::Fold sum = counting_fold(call.length.capacity);
  const std::size_t words = detail::divide_up(call.length.capacity, votes_in_word);
  const detail::Scratch votes{queue, words, sizeof(std::uint32_t)};
  const detail::Scratch starts{queue, words + 1, sum.type.size};
  const Region total = slice(starts.region(), words, 1);

  detail::run_fused(queue, vote[0], words, condition, votes.region(), words, call.length);
  detail::Formula counts = formula_of(detail::element_of<std::uint32_t>, {votes.region()});
  counts.text.expression = "popcount(x)";
  scan(queue, {sum, counts, {words}, false, slice(starts.region(), 0, words), total});

  const std::size_t each = queue.device().info().kind == DeviceKind::cpu ? votes_in_word : 1;
  run_selecting(queue, compact[0], words * votes_in_word / each, {}, call, votes.region(),
                starts.region(), total, static_cast<std::uint32_t>(each));
}

detail::Recipe one_pass_select_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = select_recipe(kernels::select_one_pass, key, "select");
  recipe.define({{"THREADS", cat(select_threads)},
                 {"VOTED_ROWS", cat(select_rows)},
                 {"RESIDENT", cat(select_resident)}});
  recipe.include({kernels::fold, kernels::ptx, kernels::warp_fold, kernels::tile_tree});
  recipe.max_registers = detail::registers_for(select_threads * select_resident);
  return recipe;
}

void select_in_one_pass(Queue& queue, const SelectCall& call) {
  const detail::Fold sum = counting_fold(call.length.capacity);
  const detail::Fusion fusion{&sum, &call.condition};
  const detail::Builtin& program =
      detail::builtin(queue, one_pass_select_recipe, select_key(call), fusion);

  const detail::Scratch passing{queue, call.partitions ? 1U : 0U, sum.type.size};
  if (call.partitions) {
    detail::Formula ones = call.condition;
    ones.text.expression = cat("(", detail::ExpressionText{ones.text.expression}.plain(), ") != 0");
    scan_in_one_pass(queue, {sum, ones, call.length, true, {}, passing.region()});
  }

  const std::size_t tiles = detail::divide_up(call.length.capacity, select_threads * select_rows);
  const std::size_t groups = std::min(tiles, select_resident * queue.device().info().compute_units);
  run_selecting(queue, program[0], Range{groups * select_threads}.in_groups_of(select_threads),
                fusion, call, passing.region(), board_for(queue, tiles, sum.type.size));
}

}  // namespace bifold::backend
