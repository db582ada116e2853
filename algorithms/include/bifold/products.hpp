#pragma once

#include <bifold/counted_span.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/number.hpp>
#include <bifold/queue.hpp>
#include <bifold/reduce.hpp>
#include <bifold/span.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace bifold {

namespace detail {

template <Scalar T>
using MagnitudeOf = typename std::conditional_t<Complex<T>, T, Span<T>>::value_type;

BIFOLD_API Formula products_of(const Element& element, const List& x, const List& y);

// A norm is the second over the first.
BIFOLD_API Formula squares_of(const Element& element, const List& x);
BIFOLD_API Fold root_of_sum(std::uint32_t real_size);

}  // namespace detail

/// The sum of `conj(x[i]) * y[i]`, with the bits of `reduce` over those products. Does not wait.
/// Throws InvalidArgument if the sizes differ or `result` is not one element.
template <DeviceList X, DeviceList Y, WritableDeviceRange Out, Scalar T = ValueOf<X>>
  requires std::same_as<ValueOf<Y>, T> && std::same_as<ValueOf<Out>, T>
void dot(Queue& queue, X&& x, Y&& y, Out&& result) {
  detail::reduce("dot", queue, detail::make_fold<T>(Op::sum, {}),
                 detail::products_of(detail::element_of<T>, detail::list_of(x), detail::list_of(y)),
                 detail::SpanAccess::region(result.span()));
}

/// The Euclidean norm. It overflows or underflows only if the norm itself does. Does not wait.
template <DeviceList X, WritableDeviceRange Out>
  requires std::same_as<ValueOf<Out>, detail::MagnitudeOf<ValueOf<X>>>
void norm(Queue& queue, X&& x, Out&& result) {
  detail::reduce("norm", queue, detail::root_of_sum(sizeof(ValueOf<Out>)),
                 detail::squares_of(detail::element_of<ValueOf<X>>, detail::list_of(x)),
                 detail::SpanAccess::region(result.span()));
}

/// Returns the dot product to the host. Waits.
template <DeviceList X, DeviceList Y, Scalar T = ValueOf<X>>
  requires std::same_as<ValueOf<Y>, T>
[[nodiscard]] T dot(Queue& queue, X&& x, Y&& y) {
  return detail::fetched<T>("dot", queue,
                            [&](const auto& result) { bifold::dot(queue, x, y, result); });
}

/// Returns the Euclidean norm to the host. Waits.
template <DeviceList X>
[[nodiscard]] detail::MagnitudeOf<ValueOf<X>> norm(Queue& queue, X&& x) {
  return detail::fetched<detail::MagnitudeOf<ValueOf<X>>>(
      "norm", queue, [&](const auto& result) { bifold::norm(queue, x, result); });
}

}  // namespace bifold
