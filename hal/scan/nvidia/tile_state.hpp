#pragma once

#include <bifold/detail/region.hpp>

#include <cstddef>
#include <string>

#include "hal/launch/builtin.hpp"

namespace bifold::detail {

inline constexpr std::size_t warp_size = 32;

/// The words through which the groups of one launch talk; see tile_tree.kernel.
Region tile_state_for(Queue& queue, std::size_t tiles, std::size_t element_size);

inline constexpr std::size_t zeroed_scratch_words = 2049;

/// That many 64-bit zeros, which a kernel may use if it leaves them as it found them.
Region zeroed_scratch(Queue& queue);

/// For a kernel that includes tile_tree.kernel. It gets THREADS and RESIDENT.
ProgramSpec tiled_recipe(const Source& source, std::string kernel, std::size_t threads,
                         std::size_t resident);

}  // namespace bifold::detail
