#include "algorithms/select/portable/select.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "algorithms/select/tuning.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::size_t rows_for(const PortableGroup& group) {
  constexpr std::size_t votes_in_word = 32;
  return std::min(group.threads, votes_in_word);
}

ProgramSpec tiled_spec(std::string_view path, const PortableGroup& group) {
  ProgramSpec program{kernel_file(path)};
  group.define_in(program, select_tuning::portable_resident);
  program.define({{"ROWS", cat(rows_for(group))}});
  return program;
}

}  // namespace

ProgramSpec VoteVariant::spec() const {
  return tiled_spec("algorithms/select/portable/vote.kernel", group);
}

ProgramSpec CompactVariant::spec() const {
  ProgramSpec program = tiled_spec("algorithms/select/portable/compact.kernel", group);
  output.define_in(program);
  return program;
}

void select_portably(Queue& queue, const SelectCall& call) {
  const Fusion condition{nullptr, &call.condition};
  VoteVariant voting{PortableGroup::up_to(select_tuning::portable_threads, queue)};
  CompactVariant moving{voting.group, SelectOutput::of(call)};
  const InternalProgram* vote = nullptr;
  const InternalProgram* compact = nullptr;
  do {  // The two programs must have the same tiles.
    voting.group = moving.group;
    vote = &fitted_program(queue, voting, condition);
    moving.group = voting.group;
    compact = &fitted_program(queue, moving);
  } while (voting.group != moving.group);

  const PortableGroup& group = moving.group;
  const Fold sum = counting_fold(call.length.capacity);
  const std::size_t tiles = divide_up(call.length.capacity, group.threads * rows_for(group));
  const Scratch votes{queue, tiles * group.threads, sizeof(std::uint32_t)};
  const Scratch counts{queue, tiles, sizeof(std::uint32_t)};
  const Scratch starts{queue, tiles + 1, sum.type.size};
  const Region total = slice(starts.region(), tiles, 1);

  run_fused(queue, vote->kernel("vote"), group.times(tiles), condition, votes.region(),
            counts.region(), call.length);
  dispatch_scan(queue, {sum,
                        formula_of(element_of<std::uint32_t>, {counts.region()}),
                        {tiles},
                        false,
                        slice(starts.region(), 0, tiles),
                        total});
  run_selecting(queue, compact->kernel("compact"), group.times(tiles), {}, call, votes.region(),
                starts.region(), total);
}

}  // namespace bifold::detail
