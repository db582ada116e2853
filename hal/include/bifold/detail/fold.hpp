#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/float_bits.hpp>
#include <bifold/detail/formula.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/dialect_name.hpp>
#include <bifold/number.hpp>
#include <bifold/operator.hpp>

#include <array>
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
  Bytes identity = {};                      ///< Empty if it is not known.
  bool any_order = false;                   ///< Neither order nor grouping can change a result.
  std::string_view storing = "*bf_at = bf_total";  ///< A scan's last statement.
  bool by_components = false;                      ///< `custom` adds each component alone.
};

/// Gives `Op::sum` of points, vectors or matrices its operator. Any other fold stays as it is.
BIFOLD_API Fold with_sum_of_components(Fold fold);

/// The bits of an operator's identity, and of its result over no elements.
template <AnyNumber T>
auto identity_and_empty(Op op) {
  if constexpr (std::floating_point<T>) {
    // The identity must leave every value as it is: +0 would change -0, and +∞ would hide a NaN.
    using Float = FloatBits<T>;
    using Both = std::array<typename Float::Bits, 2>;
    constexpr auto lowest = Float::sign | Float::infinity;
    if (op == Op::min) return Both{Float::quiet_nan, Float::infinity};
    return op == Op::max ? Both{lowest, lowest} : Both{Float::sign, 0};
  } else {
    using Limits = std::numeric_limits<T>;
    if (op == Op::min) return std::array{Limits::max(), Limits::max()};
    return op == Op::max ? std::array{Limits::min(), Limits::min()} : std::array<T, 2>{};
  }
}

template <Expressible T>
Fold make_fold(const Operator& op, const std::optional<T>& initial) {
  if (!op.text_) {
    if constexpr (std::is_enum_v<T>) {
      using Integer = std::underlying_type_t<T>;
      return make_fold(op, initial ? std::optional{static_cast<Integer>(*initial)} : std::nullopt);
    } else if constexpr (AnyNumber<T>) {
      const auto [identity, empty] = identity_and_empty<T>(op.op_);
      return {element_of<T>,
              op.op_,
              nullptr,
              initial ? copy_of_bytes(*initial) : copy_of_bytes(identity),
              initial ? copy_of_bytes(*initial) : copy_of_bytes(empty),
              true,
              copy_of_bytes(identity),
              std::integral<T>};
    }
  }
  const Bytes seed = initial ? copy_of_bytes(*initial) : Bytes(sizeof(T));
  return with_sum_of_components({element_of<T>, op.op_, op.text_, seed, seed, initial.has_value()});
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
