#pragma once

#include <bifold/counted_span.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/number.hpp>
#include <bifold/queue.hpp>
#include <bifold/reduce.hpp>
#include <bifold/span.hpp>

#include <concepts>
#include <cstdint>

namespace bifold {

/// In a kernel: `struct { u64 index; T value; }`.
template <AnyNumber T>
struct Extreme {
  std::uint64_t index = 0;
  T value = 0;

  friend bool operator==(const Extreme&, const Extreme&) = default;
};

namespace detail {
BIFOLD_API void find_extreme(Queue& queue, const Fold& order, const List& input,
                             const Region& result);
}

/// The first of the least elements, in the order of sorts. No elements give index 0 and what
/// `reduce` gives. Does not wait. Throws InvalidArgument if `result` is not one element.
template <DeviceList In, WritableDeviceRange Out>
  requires std::same_as<ValueOf<Out>, Extreme<ValueOf<In>>>
void argmin(Queue& queue, In&& input, Out&& result) {
  detail::find_extreme(queue, detail::make_fold<ValueOf<In>>(Op::min, {}), detail::list_of(input),
                       detail::SpanAccess::region(result.span()));
}

/// The first of the greatest.
template <DeviceList In, WritableDeviceRange Out>
  requires std::same_as<ValueOf<Out>, Extreme<ValueOf<In>>>
void argmax(Queue& queue, In&& input, Out&& result) {
  detail::find_extreme(queue, detail::make_fold<ValueOf<In>>(Op::max, {}), detail::list_of(input),
                       detail::SpanAccess::region(result.span()));
}

// The same, returned to the host. They wait.

template <DeviceList In>
[[nodiscard]] Extreme<ValueOf<In>> argmin(Queue& queue, In&& input) {
  return detail::fetched<Extreme<ValueOf<In>>>(
      "argmin", queue, [&](const auto& result) { bifold::argmin(queue, input, result); });
}

template <DeviceList In>
[[nodiscard]] Extreme<ValueOf<In>> argmax(Queue& queue, In&& input) {
  return detail::fetched<Extreme<ValueOf<In>>>(
      "argmax", queue, [&](const auto& result) { bifold::argmax(queue, input, result); });
}

}  // namespace bifold
