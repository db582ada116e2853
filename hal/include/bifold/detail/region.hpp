#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/scalars.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace bifold {
class Event;
class Queue;
}  // namespace bifold

namespace bifold::detail {

class Allocation;

/// A span with its type erased. It owns nothing, and so lives no longer than one call.
struct Region {
  Allocation* allocation = nullptr;  ///< May be null if `count` is 0.
  std::size_t offset = 0;            ///< In bytes.
  std::size_t count = 0;
  std::size_t element_size = 1;
  FindScalars scalars = nullptr;  ///< Null if the elements are only bytes.

  [[nodiscard]] std::size_t bytes() const noexcept { return count * element_size; }
};

/// A span that may be counted.
struct List {
  Region elements;
  Region count = {};  ///< Empty if all the elements count.
};

/// The caller's memory, as the start of a span.
struct Adopted {
  std::shared_ptr<Allocation> allocation;
  std::size_t offset = 0;
};

/// Null for no elements. Errors are reported under the name `call`.
BIFOLD_API std::shared_ptr<Allocation> allocate(std::string_view call, Queue& queue,
                                                std::size_t count, std::size_t element_size);
BIFOLD_API void check_device(std::string_view call, const Queue& queue, const Region& region);
BIFOLD_API void check_count(const Region& count);
BIFOLD_API void check_part(std::string_view call, std::size_t size, std::size_t offset,
                           std::size_t count);

/// Traces and profiles show only the user's calls.
enum class Caller { library, user };

BIFOLD_API void upload(Queue& queue, std::span<const std::byte> from, const Region& to,
                       Caller caller = Caller::library);
BIFOLD_API void download(Queue& queue, const Region& from, std::span<std::byte> to,
                         Caller caller = Caller::library);
BIFOLD_API void copy(Queue& queue, const Region& from, const Region& to,
                     Caller caller = Caller::library);
BIFOLD_API void copy(Queue& from_queue, const Region& from, Queue& to_queue, const Region& to);
BIFOLD_API Event upload_async(Queue& queue, std::span<const std::byte> from, const Region& to);
BIFOLD_API Event download_async(Queue& queue, const Region& from, std::span<std::byte> to);
BIFOLD_API void fill(Queue& queue, const Region& to, std::span<const std::byte> value,
                     Caller caller = Caller::library);

template <class T>
std::span<const std::byte> bytes_of(const T& value) noexcept {
  return std::as_bytes(std::span{std::addressof(value), 1});
}

}  // namespace bifold::detail
