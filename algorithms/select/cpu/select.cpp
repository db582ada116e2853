#include "algorithms/select/cpu/select.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "algorithms/select/output.hpp"
#include "algorithms/select/tuning.hpp"
#include "hal/runtime/allocation.hpp"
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
  const std::size_t words = divide_up(call.length.capacity, votes_in_word);
  const std::size_t shares =
      std::min(divide_up(call.length.capacity, select_tuning::cpu_smallest_share),
               select_tuning::cpu_shares_per_core * queue.device().info().compute_units);
  const Scratch votes{queue, words, sizeof(std::uint32_t)};
  const Scratch in_share{queue, shares, sizeof(std::uint64_t)};

  const Range range = whole_groups(shares, 1);
  run_fused(queue, vote, range, condition, votes.region(), in_share.region(), call.length);
  run_selecting(queue, compact, range, {}, call, votes.region(), in_share.region());
}

}  // namespace bifold::detail
