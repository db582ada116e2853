#pragma once

// Bifold's own selections.

#include <cstddef>
#include <cstdint>
#include <string>

#include "algorithms/select/dispatch.hpp"
#include "hal/launch/builtin.hpp"

namespace bifold::detail {

/// The numbers that selected.kernel needs.
RecipeKey select_key(const SelectCall& call);
void describe_output(ProgramSpec& recipe, const RecipeKey& key);

/// Launches a kernel whose parameters start as selected.kernel's Output does, and go on to the
/// length.
template <class... Args>
void run_selecting(Queue& queue, const KernelState& kernel, const Range& range,
                   const Fusion& fusion, const SelectCall& call, const Args&... args) {
  const FaultArgument no_room{"the output has no room for all the results", call.length.call,
                              call.room < call.length.capacity};
  run_fused(queue, kernel, range, fusion, call.input, call.output, call.indices, call.count,
            call.room, std::uint32_t{call.count.element_size == 8},
            std::uint32_t{call.closes_indices}, no_room, call.length, args...);
}

// For any device: take the votes, scan their counts, then move the elements.

ProgramSpec vote_recipe(const RecipeKey& key);
ProgramSpec compact_recipe(const RecipeKey& key);
void select_portably(Queue& queue, const SelectCall& call);

// For the kernels that include slabs.kernel.

struct SlabTuning {
  std::size_t threads;
  std::size_t most_rows;
  std::size_t resident;
};

/// `more_bytes` is the local memory that the kernel itself needs for each element.
RecipeKey slab_key(const SelectCall& call, const SlabTuning& tuning, std::size_t more_bytes);
ProgramSpec slab_recipe(const Source& source, std::string kernel, const RecipeKey& key);
std::size_t slab_tiles(const RecipeKey& key, std::size_t n) noexcept;
Range slab_range(const Queue& queue, const RecipeKey& key, std::size_t tiles);

// For NVIDIA GPUs: one launch, after a reduction if it partitions.

RecipeKey one_pass_select_key(const SelectCall& call);
ProgramSpec one_pass_select_recipe(const RecipeKey& key);
void select_in_one_pass(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
