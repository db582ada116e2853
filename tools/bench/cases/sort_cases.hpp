#pragma once

#include <vector>

#include "cases.hpp"

namespace bench {

/// `bits20` are below 2^20; `few` have 16 values, and `many` 100,000; in `zipf` the k-th commonest
/// of 2^24 values has a share near 1/k.
enum class Keys : unsigned { random, bits20, sorted, reversed, equal, few, many, zipf };

using Run = decltype(Case::run);

Run sorting_u32(Keys keys);
Run sorting_u64(Keys keys);
Run sorting_pairs(Keys keys);
Run sorting_f32();

}  // namespace bench
