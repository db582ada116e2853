#pragma once

#include <concepts>

namespace bifold {

/// What scans and reductions combine and sorts order: 32- and 64-bit integers, float and double.
template <class T>
concept Number = (std::integral<T> || std::floating_point<T>) && (sizeof(T) == 4 || sizeof(T) == 8);

/// Integer sums wrap. `min` and `max` put NaN above +∞, and keep the earlier of two that tie.
enum class Op { sum, min, max };

}  // namespace bifold
