#pragma once

#include <bifold/bvh.hpp>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/ranges.hpp"

namespace bifold::detail {

/// What queries are sorted by: the point that each starts with, or a ray's way through the tree.
enum class QueryKey : std::uint8_t { position, ray };

/// The indices of the queries, sorted so that a warp's traversals are coherent. Empty if the
/// queries are few or `coherent` already, and are to be taken as they are. It has a place for
/// all that a counted span may hold, so a kernel must pass over the indices from `length` on.
template <class Point>
Span<u32> query_order(Queue& queue, const BasicBvh<Point>& tree, const Items& queries,
                      const ItemLength& length, QueryKey key, bool coherent);

}  // namespace bifold::detail
