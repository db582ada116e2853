#pragma once

#include <cstddef>

namespace bifold::detail {

constexpr std::size_t divide_up(std::size_t value, std::size_t unit) noexcept {
  return (value / unit) + (value % unit == 0 ? 0 : 1);
}

constexpr std::size_t round_up(std::size_t value, std::size_t unit) noexcept {
  return divide_up(value, unit) * unit;
}

/// The largest power of two that divides `value`.
constexpr std::size_t lowest_bit(std::size_t value) noexcept { return value & (~value + 1); }

}  // namespace bifold::detail
