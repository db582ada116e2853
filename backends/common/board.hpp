#pragma once

#include <bifold/detail/region.hpp>

#include <cstddef>
#include <string>

#include "hal/recipe.hpp"

namespace bifold::backend {

/// The words through which the groups of one launch talk; see tile_tree.kernel.
detail::Region board_for(Queue& queue, std::size_t tiles, std::size_t element_size);

inline constexpr std::size_t standing_zero_words = 2049;

/// That many 64-bit zeros, which a kernel may use if it leaves them as it found them.
detail::Region standing_zeros(Queue& queue);

/// For a kernel that includes tile_tree.kernel. It gets THREADS and RESIDENT.
detail::Recipe tiled_recipe(const Source& source, std::string kernel, std::size_t threads,
                            std::size_t resident);

}  // namespace bifold::backend
