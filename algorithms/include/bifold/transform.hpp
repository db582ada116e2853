#pragma once

#include <bifold/counted_span.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/expression.hpp>
#include <bifold/number.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <string_view>

namespace bifold {

namespace detail {
BIFOLD_API void transform(std::string_view call, Queue& queue, const Formula& formula,
                          const Element& element, const List& output);
BIFOLD_API void iota(Queue& queue, const Element& element, const List& output, Bytes first,
                     Bytes step);
}  // namespace detail

/// `output[i]` becomes the expression's value at `i`, in one kernel. The output may be one of the
/// operands. Does not wait. Throws InvalidArgument if sizes differ or spans overlap in part, and
/// BuildError if the expression does not compile.
template <WritableDeviceList Out>
  requires Expressible<ValueOf<Out>>
void transform(Queue& queue, const Expression& expression, Out&& output) {
  detail::transform("transform", queue, detail::SpanAccess::formula(expression),
                    detail::element_of<ValueOf<Out>>, detail::list_of(output));
}

/// `output[i]` becomes `first + i * step`. Integers wrap. Does not wait.
template <WritableDeviceList Out>
  requires AnyNumber<ValueOf<Out>>
void iota(Queue& queue, Out&& output, ValueOf<Out> first = 0, ValueOf<Out> step = 1) {
  detail::iota(queue, detail::element_of<ValueOf<Out>>, detail::list_of(output),
               detail::copy_of_bytes(first), detail::copy_of_bytes(step));
}

}  // namespace bifold
