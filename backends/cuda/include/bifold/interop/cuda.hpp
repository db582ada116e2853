#pragma once

// The CUDA objects behind Bifold's. For the CUDA backend only; it needs no nvcc.

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>

namespace bifold::cuda {

/// The queue's own stream. Work put on it is ordered with Bifold's.
[[nodiscard]] BIFOLD_API cudaStream_t native_stream(Queue& queue);

namespace detail {
BIFOLD_API std::byte* device_pointer(Queue& queue, const bifold::detail::Region& region);
}

/// The span's first element, or null if it is empty, for work on `native_stream(queue)`. It is
/// valid for work enqueued while the span or its buffer lives.
template <DeviceRange R>
[[nodiscard]] auto* device_pointer(Queue& queue, R&& range) {
  using Element = typename decltype(range.span())::element_type;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): the bytes are such elements
  return reinterpret_cast<Element*>(
      detail::device_pointer(queue, bifold::detail::SpanAccess::region(range.span())));
}

}  // namespace bifold::cuda
