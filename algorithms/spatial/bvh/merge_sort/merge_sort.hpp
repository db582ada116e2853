#pragma once

#include "hal/launch/typed_launch.hpp"

namespace bifold::detail {

/// A stable sort of fewer than 2^30 pairs, for a GPU. It does more work than a radix sort, but in a
/// few launches. So it suits a short input, or one that is usually empty. `count` is empty, or has
/// the length. Scratch: one copy of both.
void sort_in_few_launches(Queue& queue, const Span<u64>& keys, const Span<u32>& values,
                          const Span<const u32>& count);

}  // namespace bifold::detail
