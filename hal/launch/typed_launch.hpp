#pragma once

// Launching those of the library's kernels whose types are fixed, as `Kernel<Args...>`.

#include <bifold/kernel.hpp>
#include <bifold/span.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "hal/launch/internal_program.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {

// The dialect's names, so that a C++ signature reads as the kernel's does.
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using f32 = float;

/// It stands for a `Fault` parameter. Unlike a user's Fault, it is reported under the public call's
/// name, and does not copy its message.
template <>
struct ArgumentTraits<FaultArgument> {
  static constexpr Parameter parameter{Passing::fault, {}};
  static Argument erase(const FaultArgument& fault) { return fault; }
};

/// Pool memory for the length of one call, as Scratch is.
template <class T>
Span<T> scratch_span(Queue& queue, std::size_t count) {
  return SpanAccess::make<T>(allocate(queue, count * sizeof(T)), 0, count);
}

/// The region's bytes, as elements of type T.
template <class T>
Span<T> typed_span(const Region& region) {
  if (region.count == 0) return {};
  return SpanAccess::make<T>(region.allocation->shared_from_this(), region.offset,
                             region.bytes() / sizeof(T));
}

/// `size`, or as many work-items as a one-dimensional group of that kernel can have.
template <class... Args>
std::size_t group_size_up_to(std::size_t size, const Queue& queue, const Kernel<Args...>& kernel) {
  return std::min({size, kernel.max_group_size(), queue.device().info().max_group_extent[0]});
}

}  // namespace bifold::detail
