#pragma once

#include <bifold/detail/fold.hpp>
#include <bifold/number.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <concepts>
#include <optional>

namespace bifold {

template <class T>
struct ScanOptions {
  Op op = Op::sum;

  /// Combined with the elements from the left. Without it, an exclusive scan starts with 0 for a
  /// sum, the highest value (+∞) for a minimum and the lowest (-∞) for a maximum.
  std::optional<T> initial = {};

  /// One element, apart from input and output, that receives the combination of everything.
  std::optional<Span<T>> total = {};
};

namespace detail {

template <Number T>
void scan(Queue& queue, bool inclusive, const Span<const T>& input, const Span<T>& output,
          const ScanOptions<T>& options) {
  ScanCall call{make_fold(options.op, options.initial), inclusive, SpanAccess::region(input),
                SpanAccess::region(output), std::nullopt};
  if (options.total) call.total = SpanAccess::region(*options.total);
  scan(queue, call);
}

}  // namespace detail

/// `output[i]` becomes the combination of `input[0]` to `input[i]`, in an order that depends on `i`
/// alone. May run in place. Does not wait. Scratch: under 1% of the input plus 1 MiB.
/// Throws InvalidArgument if the sizes differ or the spans overlap in part.
template <DeviceRange In, WritableDeviceRange Out>
  requires Number<ValueOf<In>> && std::same_as<ValueOf<In>, ValueOf<Out>>
void inclusive_scan(Queue& queue, In&& input, Out&& output,
                    const ScanOptions<ValueOf<Out>>& options = {}) {
  detail::scan<ValueOf<Out>>(queue, true, input.span(), output.span(), options);
}

/// `inclusive_scan` shifted by one, bit for bit: `output[i]` leaves `input[i]` out.
template <DeviceRange In, WritableDeviceRange Out>
  requires Number<ValueOf<In>> && std::same_as<ValueOf<In>, ValueOf<Out>>
void exclusive_scan(Queue& queue, In&& input, Out&& output,
                    const ScanOptions<ValueOf<Out>>& options = {}) {
  detail::scan<ValueOf<Out>>(queue, false, input.span(), output.span(), options);
}

}  // namespace bifold
