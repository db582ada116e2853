#pragma once

// Bifold's own selections.

#include <cstddef>
#include <cstdint>
#include <string>

#include "hal/builtin.hpp"
#include "hal/contract.hpp"

namespace bifold::backend {

/// The numbers that selected.kernel needs.
detail::RecipeKey select_key(const SelectCall& call);
void describe_output(detail::Recipe& recipe, const detail::RecipeKey& key);

/// Launches a kernel whose parameters start as selected.kernel's Output does, and go on to the
/// length.
template <class... Args>
void run_selecting(Queue& queue, const detail::KernelState& kernel, const Range& range,
                   const detail::Fusion& fusion, const SelectCall& call, const Args&... args) {
  const detail::FaultArgument no_room{"the output has no room for all the results",
                                      call.length.call, call.room < call.length.capacity};
  detail::run_fused(queue, kernel, range, fusion, call.input, call.output, call.indices, call.count,
                    call.room, std::uint32_t{call.count.element_size == 8},
                    std::uint32_t{call.closes_indices}, no_room, call.length, args...);
}

// For any device: take the votes, scan their counts, then move the elements.

detail::Recipe vote_recipe(const detail::RecipeKey& key);
detail::Recipe compact_recipe(const detail::RecipeKey& key);
void select_portably(Queue& queue, const SelectCall& call);

// For the kernels that include slabs.kernel.

struct SlabTuning {
  std::size_t threads;
  std::size_t most_rows;
  std::size_t resident;
};

/// `more_bytes` is the local memory that the kernel itself needs for each element.
detail::RecipeKey slab_key(const SelectCall& call, const SlabTuning& tuning,
                           std::size_t more_bytes);
detail::Recipe slab_recipe(const Source& source, std::string kernel, const detail::RecipeKey& key);
std::size_t slab_tiles(const detail::RecipeKey& key, std::size_t n) noexcept;
Range slab_range(const Queue& queue, const detail::RecipeKey& key, std::size_t tiles);

// For NVIDIA GPUs: one launch, after a reduction if it partitions.

detail::RecipeKey one_pass_select_key(const SelectCall& call);
detail::Recipe one_pass_select_recipe(const detail::RecipeKey& key);
void select_in_one_pass(Queue& queue, const SelectCall& call);

}  // namespace bifold::backend
