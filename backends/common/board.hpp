#pragma once

#include <bifold/detail/region.hpp>

#include <cstddef>

namespace bifold::backend {

/// The words through which the groups of one launch talk; see tile_tree.kernel.
detail::Region board_for(Queue& queue, std::size_t tiles, std::size_t element_size);

}  // namespace bifold::backend
