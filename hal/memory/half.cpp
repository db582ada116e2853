#include <bifold/half.hpp>

#include <algorithm>
#include <bit>

// Rounding is in integers, so that neither the caller's mode nor its flags can matter.
namespace bifold {
namespace {

constexpr std::uint32_t float_infinity = 0x7f800000U;
constexpr std::uint32_t half_infinity = 0x7c00U;
constexpr std::uint32_t dropped_bits = 13;
constexpr std::uint32_t between_biases = 112;

constexpr std::uint32_t shifted_to_even(std::uint32_t value, std::uint32_t by) noexcept {
  return (value + (1U << (by - 1)) - 1 + ((value >> by) & 1U)) >> by;
}

constexpr std::uint32_t narrowed(std::uint32_t size) noexcept {
  if (size > float_infinity) return 0x7e00U | ((size >> dropped_bits) & 0x3ffU);
  const std::uint32_t exponent = size >> 23U;
  if (exponent > between_biases) {
    return std::min(shifted_to_even(size - (between_biases << 23U), dropped_bits), half_infinity);
  }
  const std::uint32_t below_normal = between_biases + 1 - exponent;
  return shifted_to_even((size & 0x7fffffU) | 0x800000U,
                         std::min(dropped_bits + below_normal, 31U));
}

constexpr std::uint32_t widened(std::uint32_t size) noexcept {
  if (size >= half_infinity) return (size << dropped_bits) | float_infinity;
  if (size >= 0x400U) return (size << dropped_bits) + (between_biases << 23U);
  return std::bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F);  // exact
}

}  // namespace

Half to_half(float value) noexcept {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return {static_cast<std::uint16_t>(((bits >> 16U) & 0x8000U) | narrowed(bits & 0x7fffffffU))};
}

float to_float(Half value) noexcept {
  const std::uint32_t bits = value.bits;
  return std::bit_cast<float>(((bits & 0x8000U) << 16U) | widened(bits & 0x7fffU));
}

}  // namespace bifold
