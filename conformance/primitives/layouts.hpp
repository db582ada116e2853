#pragma once

// Ways to cut an array into segments or runs.

#include "harness/harness.hpp"

namespace conformance {

/// Offsets, from 0 to the number of elements.
using Layout = std::vector<u32>;

/// Lengths on both sides of every threshold, mixtures, and lone long segments. Some are empty.
std::vector<Layout> layouts();

/// Segments of up to `longest` elements, which hold `size` in all.
Layout random_layout(std::size_t size, u32 longest);

/// Lengths whose chance of passing x is 1 / x.
Layout power_law_layout(std::size_t size);

/// Without its empty segments.
Layout runs_in(Layout layout);

/// The same key throughout each segment that is not empty, and another in the next.
std::vector<i32> keys_for(const Layout& layout);

}  // namespace conformance
