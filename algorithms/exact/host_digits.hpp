#pragma once

// Compiles digits.kernel for the host.

#include <algorithm>
#include <bit>
#include <cstdint>

namespace bifold::detail::digits {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

template <class T>
T bf_min(T a, T b) {
  return std::min(a, b);
}
template <class T>
T bf_max(T a, T b) {
  return std::max(a, b);
}
inline u32 bf_clz(u32 x) { return static_cast<u32>(std::countl_zero(x)); }

#define BF_OVERLOAD inline
#define DEVICE inline
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#include "algorithms/exact/digits.kernel"
#pragma GCC diagnostic pop
#undef DEVICE
#undef BF_OVERLOAD

}  // namespace bifold::detail::digits
