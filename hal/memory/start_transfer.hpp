#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>

#include <cstddef>
#include <span>

namespace bifold::detail {

/// An event that tells only when the work so far is done, and throws none of its faults.
[[nodiscard]] BIFOLD_API Event mark(Queue& queue);

// As `upload_async` and `download_async`, for callers whose own wait must throw no fault, or comes
// later. They record no event.
void start_upload(Queue& queue, std::span<const std::byte> from, const Region& to);
BIFOLD_API void start_download(Queue& queue, const Region& from, std::span<std::byte> to);

}  // namespace bifold::detail
