#include "algorithms/select/cpu/select.hpp"

#include <cstddef>
#include <cstdint>

#include "algorithms/select/output.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

struct CpuVoteVariant {
  bool operator==(const CpuVoteVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/select/cpu/vote.kernel")};
  }
};

struct CpuCompactVariant {
  SelectOutput output;

  bool operator==(const CpuCompactVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program{kernel_file("algorithms/select/cpu/compact.kernel")};
    output.define_in(program);
    return program;
  }
};

}  // namespace

void select_on_cpu(Queue& queue, const SelectCall& call) {
  constexpr std::size_t votes_in_word = 32;
  const Fusion condition{nullptr, &call.condition};
  const KernelState& vote = internal_program(queue, CpuVoteVariant{}, condition).kernel("vote");
  const KernelState& compact =
      internal_program(queue, CpuCompactVariant{SelectOutput::of(call)}).kernel("compact");
  const Fold sum = counting_fold(call.length.capacity);
  const std::size_t words = divide_up(call.length.capacity, votes_in_word);
  const Scratch votes{queue, words, sizeof(std::uint32_t)};
  const Scratch starts{queue, words + 1, sum.type.size};
  const Region total = slice(starts.region(), words, 1);

  run_fused(queue, vote, words, condition, votes.region(), words, call.length);
  Formula counts = formula_of(element_of<std::uint32_t>, {votes.region()});
  counts.text.expression = "popcount(x)";
  dispatch_scan(queue, {sum, counts, {words}, false, slice(starts.region(), 0, words), total});
  run_selecting(queue, compact, words, {}, call, votes.region(), starts.region(), total);
}

}  // namespace bifold::detail
