#pragma once

// The OpenCL objects behind Bifold's. For the OpenCL backend only.

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <cstddef>

namespace bifold::opencl {

/// Where a span lies. The buffer is null for an empty span, and may be longer than the span.
struct NativeSpan {
  cl_mem buffer = nullptr;
  std::size_t offset_bytes = 0;
};

/// The queue's own command queue; it is not retained. Work put on it is ordered with Bifold's.
[[nodiscard]] BIFOLD_API cl_command_queue native_queue(Queue& queue);

namespace detail {
BIFOLD_API NativeSpan native_span(Queue& queue, const bifold::detail::Region& region);
}

/// The span's memory, for work on `native_queue(queue)`. It is not retained, and is valid for work
/// enqueued while the span or its buffer lives.
template <DeviceRange R>
[[nodiscard]] NativeSpan native_span(Queue& queue, R&& range) {
  return detail::native_span(queue, bifold::detail::SpanAccess::region(range.span()));
}

}  // namespace bifold::opencl
