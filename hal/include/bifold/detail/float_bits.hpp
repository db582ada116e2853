#pragma once

// Special values for code in headers, which the user's flags compile. Under -ffast-math, Clang
// gives garbage for std::numeric_limits' infinity and NaN, and any compiler may take -0 for +0.

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace bifold::detail {

template <std::floating_point T>
struct FloatBits {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  static constexpr Bits sign = Bits{1} << ((8 * sizeof(T)) - 1);
  static constexpr auto infinity =
      static_cast<Bits>(sizeof(T) == 4 ? 0x7f800000 : 0x7ff0000000000000);
  static constexpr Bits quiet_nan = infinity | (infinity >> 1U);
};

inline constexpr auto float_infinity = std::bit_cast<float>(FloatBits<float>::infinity);

}  // namespace bifold::detail
