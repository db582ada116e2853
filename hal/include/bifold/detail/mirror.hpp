#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/host_memory.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/device.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

namespace bifold {

/// What a MirroredVector has moved between its two sides so far.
struct Traffic {
  std::size_t to_device_bytes = 0;
  std::size_t to_host_bytes = 0;
};

namespace detail {

class Mirror;

/// A MirroredPart with its type erased.
struct MirrorRange {
  std::shared_ptr<Mirror> mirror;  ///< May be null if `count` is 0.
  std::size_t offset = 0;          ///< In elements.
  std::size_t count = 0;
};

BIFOLD_API std::shared_ptr<Mirror> make_mirror(const std::optional<Device>& device,
                                               std::size_t element_size, FindScalars scalars);
BIFOLD_API void resize(Mirror& mirror, std::size_t size, std::span<const std::byte> value);
BIFOLD_API Traffic traffic(const Mirror& mirror);
BIFOLD_API std::optional<Device> device_of(const Mirror& mirror);

/// The range's first element.
BIFOLD_API std::byte* access_host(const MirrorRange& range, Intent intent);

/// The memory of the whole vector.
BIFOLD_API std::shared_ptr<Allocation> access_device(Queue& queue, const MirrorRange& range,
                                                     Intent intent);

}  // namespace detail
}  // namespace bifold
