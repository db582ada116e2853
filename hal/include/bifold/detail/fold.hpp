#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/formula.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/dialect_name.hpp>
#include <bifold/number.hpp>
#include <bifold/operator.hpp>

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

namespace bifold::detail {

/// How a scan or a reduction combines its elements, with their type erased.
struct Fold : Element {
  Op op = Op::sum;
  std::shared_ptr<const Text> custom = {};  ///< The user's operator, in place of `op`.
  Bytes seed = {};                          ///< Combined with the elements, from the left.
  Bytes empty = {};                         ///< The result over no elements.
  bool seeded = true;                       ///< If false, `seed` is only a placeholder.
  Bytes neutral = {};  ///< The identity, if neither order nor grouping can change a result.
};

template <Expressible T>
Fold make_fold(const Operator& op, const std::optional<T>& initial) {
  using Limits = std::numeric_limits<T>;
  const auto fold = [&](const T& seed, const T& empty) {
    return Fold{element_of<T>, op.op_, op.text_, copy_of_bytes(initial.value_or(seed)),
                copy_of_bytes(initial.value_or(empty))};
  };
  if (!op.text_) {
    if constexpr (std::is_enum_v<T>) {
      using Integer = std::underlying_type_t<T>;
      return make_fold(op, initial ? std::optional{static_cast<Integer>(*initial)} : std::nullopt);
    } else if constexpr (std::floating_point<T>) {
      // The seed must leave every value as it is: +0 would change -0, and +∞ would hide a NaN.
      if (op.op_ == Op::min) return fold(Limits::quiet_NaN(), Limits::infinity());
      if (op.op_ == Op::max) return fold(-Limits::infinity(), -Limits::infinity());
      return fold(-T{0}, T{0});
    } else if constexpr (std::integral<T>) {
      const T least = op.op_ == Op::max ? Limits::min() : T{0};
      const T neutral = op.op_ == Op::min ? Limits::max() : least;
      Fold exact = fold(neutral, neutral);
      exact.neutral = copy_of_bytes(neutral);
      return exact;
    }
  }
  if (initial) return fold(*initial, *initial);
  return {element_of<T>, op.op_, op.text_, Bytes(sizeof(T)), Bytes(sizeof(T)), false};
}

/// Every value of From is one of To.
template <class From, class To>
concept WidensTo =
    std::same_as<From, To> ||
    (AnyNumber<From> && AnyNumber<To> && (std::integral<From> || std::floating_point<To>) &&
     (std::is_unsigned_v<From> || std::is_signed_v<To>) &&
     std::numeric_limits<From>::digits <= std::numeric_limits<To>::digits);

BIFOLD_API void scan(std::string_view call, Queue& queue, const Fold& fold, bool inclusive,
                     const Formula& input, const List& output, const std::optional<Region>& total);

}  // namespace bifold::detail
