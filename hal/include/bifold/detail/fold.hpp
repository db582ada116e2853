#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/detail/type.hpp>
#include <bifold/number.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <limits>
#include <optional>

namespace bifold::detail {

/// A Number, in the first bytes.
using NumberBytes = std::array<std::byte, 8>;

/// How a scan or a reduction combines its elements, with their type erased.
struct Fold {
  Type type;
  Op op = Op::sum;
  NumberBytes seed{};   ///< Combined with the elements, from the left.
  NumberBytes empty{};  ///< The result over no elements.
};

template <Number T>
NumberBytes number_bytes(T value) noexcept {
  NumberBytes bytes{};
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

template <Number T>
Fold make_fold(Op op, const std::optional<T>& initial) noexcept {
  using Limits = std::numeric_limits<T>;
  const auto fold = [op](T seed, T empty) {
    return Fold{type_of<T>, op, number_bytes(seed), number_bytes(empty)};
  };
  if (initial) return fold(*initial, *initial);
  if constexpr (std::floating_point<T>) {
    // The seed must leave every value as it is: +0 would change -0, and +∞ would hide a NaN.
    if (op == Op::min) return fold(Limits::quiet_NaN(), Limits::infinity());
    if (op == Op::max) return fold(-Limits::infinity(), -Limits::infinity());
    return fold(-T{0}, T{0});
  } else {
    if (op == Op::min) return fold(Limits::max(), Limits::max());
    if (op == Op::max) return fold(Limits::min(), Limits::min());
    return fold(0, 0);
  }
}

struct ScanCall {
  Fold fold;
  bool inclusive = false;
  Region input;
  Region output;
  std::optional<Region> total;
};

BIFOLD_API void scan(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
