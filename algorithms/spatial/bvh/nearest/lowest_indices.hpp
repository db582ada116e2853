#pragma once

#include <bifold/queue.hpp>
#include <bifold/span.hpp>
#include <bifold/vector_types.hpp>

#include "hal/launch/typed_launch.hpp"

namespace bifold::detail {

/// The lowest index among each node's points, in scratch. `order` has the leaves' indices, and
/// `links` each node's `children` and `other_end`. A refit changes none of these.
Span<const u32> find_lowest_indices(Queue& queue, const Span<const u32>& order,
                                    const Span<const u32x2>& links);

}  // namespace bifold::detail
