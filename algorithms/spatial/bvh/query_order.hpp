#pragma once

#include <bifold/bvh.hpp>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/tuning.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

/// What queries are sorted by: the point that each starts with, or a ray's way through the tree.
enum class QueryKey : std::uint8_t { position, ray };

/// The indices of the queries, sorted so that a warp's traversals are coherent. Empty if the
/// queries are few or `coherent` already, and are to be taken as they are.
Span<u32> query_order(Queue& queue, const Bvh& tree, const Items& queries, QueryKey key,
                      bool coherent);

/// The range for a kernel in which each of `count` work-items traverses a tree.
template <class... Args>
Range traversal_range(const Queue& queue, const Kernel<Args...>& kernel, std::size_t count) {
  const std::size_t group = group_size_up_to(bvh_tuning::traversal_group_size, queue, kernel);
  return whole_groups(divide_up(count, group), group);
}

}  // namespace bifold::detail
