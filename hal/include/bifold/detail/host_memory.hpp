#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/device.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace bifold::detail {

/// What an access needs of the elements, and does to them.
enum class Intent { read, write, overwrite };

/// Aligned to 256 bytes, and pinned for `device` where that is possible and of use. Null for no
/// elements.
BIFOLD_API std::shared_ptr<std::byte> allocate_pinned(const Device& device, std::size_t count,
                                                      std::size_t element_size);

template <class T>
std::span<T> elements_at(std::byte* start, std::size_t count) noexcept {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): the bytes are such elements
  return {reinterpret_cast<T*>(start), count};
}

}  // namespace bifold::detail
