#pragma once

// The host's side of output.kernel.

#include <cstddef>
#include <cstdint>

#include "algorithms/select/dispatch.hpp"
#include "hal/launch/run.hpp"

namespace bifold::detail {

/// What a kernel must know of a selection's outputs when it is compiled.
struct SelectOutput {
  std::size_t word_bytes = 1;   ///< Elements are moved in words of this size.
  std::size_t value_words = 0;  ///< In each element, or 0 if none are moved.
  std::size_t index_bytes = 0;  ///< 0 if no indices are written.
  bool partitions = false;
  std::size_t count_bytes = 4;

  static SelectOutput of(const SelectCall& call);
  bool operator==(const SelectOutput&) const = default;
  void define_in(ProgramSpec& spec) const;
};

/// Launches a kernel whose parameters are the members of output.kernel's Output, the length, and
/// then `args`.
template <class... Args>
void run_selecting(Queue& queue, const KernelState& kernel, const Range& range,
                   const Fusion& fusion, const SelectCall& call, const Args&... args) {
  const FaultArgument no_room{"the output has no room for all the results", call.length.call,
                              call.room < call.length.capacity};
  run_fused(queue, kernel, range, fusion, call.input, call.output, call.indices, call.count,
            call.room, std::uint32_t{call.count.element_size == 8},
            std::uint32_t{call.closes_indices}, no_room, call.length, args...);
}

}  // namespace bifold::detail
