#pragma once

#include <bifold/counted_span.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstdint>

namespace bifold {

namespace detail {
BIFOLD_API void digest(Queue& queue, const List& input, const Region& result);
BIFOLD_API std::uint64_t digest(Queue& queue, const List& input);
}  // namespace detail

/// Leaves a hash of the numbers in `input` in the one element of `result`. It is the hash that
/// `BIFOLD_TRACE` shows, and is the same on every device: all NaNs count as one, and a plain
/// struct's padding is left out. Does not wait.
/// Throws InvalidArgument if `result` is not one element, or lies inside `input`.
template <DeviceList In>
void digest(Queue& queue, In&& input, const Span<std::uint64_t>& result) {
  detail::digest(queue, detail::list_of(input), detail::SpanAccess::region(result));
}

/// The same, returned to the host. Waits.
template <DeviceList In>
[[nodiscard]] std::uint64_t digest(Queue& queue, In&& input) {
  return detail::digest(queue, detail::list_of(input));
}

}  // namespace bifold
