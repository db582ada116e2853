#include "algorithms/select/portable/select.hpp"

#include <cstddef>
#include <cstdint>

#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t votes_in_word = 32;

}  // namespace

ProgramSpec VoteVariant::spec() { return {kernel_file("algorithms/select/portable/vote.kernel")}; }

ProgramSpec CompactVariant::spec() const {
  ProgramSpec program{kernel_file("algorithms/select/portable/compact.kernel")};
  output.define_in(program);
  return program;
}

void select_portably(Queue& queue, const SelectCall& call) {
  const Fusion condition{nullptr, &call.condition};
  const KernelState& vote = internal_program(queue, VoteVariant{}, condition).kernel("vote");
  const KernelState& compact =
      internal_program(queue, CompactVariant{SelectOutput::of(call)}).kernel("compact");
  const Fold sum = counting_fold(call.length.capacity);
  const std::size_t words = divide_up(call.length.capacity, votes_in_word);
  const Scratch votes{queue, words, sizeof(std::uint32_t)};
  const Scratch starts{queue, words + 1, sum.type.size};
  const Region total = slice(starts.region(), words, 1);

  run_fused(queue, vote, words, condition, votes.region(), words, call.length);
  Formula counts = formula_of(element_of<std::uint32_t>, {votes.region()});
  counts.text.expression = "popcount(x)";
  dispatch_scan(queue, {sum, counts, {words}, false, slice(starts.region(), 0, words), total});

  // Some drivers take fewer than 2^32 work-items.
  const bool by_words =
      queue.device().info().kind == DeviceKind::cpu || words * votes_in_word >> 31U != 0;
  const std::size_t each = by_words ? votes_in_word : 1;
  run_selecting(queue, compact, words * votes_in_word / each, {}, call, votes.region(),
                starts.region(), total, static_cast<std::uint32_t>(each));
}

}  // namespace bifold::detail
