#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/fold.hpp>
#include <bifold/number.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>
#include <bifold/transfer.hpp>

#include <concepts>
#include <optional>
#include <span>

namespace bifold {

template <class T>
struct ReduceOptions {
  Op op = Op::sum;

  /// Combined with the elements from the left. Without it, no elements give 0 for a sum, the
  /// highest value (+∞) for a minimum and the lowest (-∞) for a maximum.
  std::optional<T> initial = {};
};

namespace detail {
BIFOLD_API void reduce(Queue& queue, const Fold& fold, const Region& input, const Region& result);
}

/// Combines all of `input` into the one element of `result`, with the bits of the last element of
/// `inclusive_scan`. Does not wait. Scratch: under 1% of the input plus 1 MiB.
/// Throws InvalidArgument if `result` is not one element, or lies inside `input`.
template <DeviceRange In, WritableDeviceRange Out>
  requires Number<ValueOf<In>> && std::same_as<ValueOf<In>, ValueOf<Out>>
void reduce(Queue& queue, In&& input, Out&& result,
            const ReduceOptions<ValueOf<In>>& options = {}) {
  detail::reduce(queue, detail::make_fold(options.op, options.initial),
                 detail::SpanAccess::region(input.span()),
                 detail::SpanAccess::region(result.span()));
}

/// The same, returned to the host. Waits.
template <DeviceRange In>
  requires Number<ValueOf<In>>
[[nodiscard]] ValueOf<In> reduce(Queue& queue, In&& input,
                                 const ReduceOptions<ValueOf<In>>& options = {}) {
  const auto result = detail::SpanAccess::allocate<ValueOf<In>>("reduce", queue, 1);
  bifold::reduce(queue, input, result, options);
  ValueOf<In> value{};
  bifold::download(queue, result, std::span{&value, 1});
  return value;
}

}  // namespace bifold
