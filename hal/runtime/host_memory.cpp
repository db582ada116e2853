#include "hal/runtime/host_memory.hpp"

#include <new>

#include "hal/runtime/checks.hpp"
#include "hal/runtime/device_state.hpp"

namespace bifold::detail {

std::shared_ptr<std::byte> allocate_pageable(std::size_t bytes) {
  static constexpr std::align_val_t alignment{256};
  constexpr std::size_t address_space = std::size_t{1} << 56U;  // rounding up more would wrap
  auto* start = bytes < address_space
                    ? static_cast<std::byte*>(::operator new(bytes, alignment, std::nothrow))
                    : nullptr;
  if (start == nullptr) throw OutOfMemory{cat("cannot allocate ", bytes, " bytes on the host")};
  return {start, [](std::byte* memory) { ::operator delete(memory, alignment); }};
}

std::shared_ptr<std::byte> allocate_pinned(const Device& device, std::size_t count,
                                           std::size_t element_size) {
  const std::size_t bytes = Checks{"PinnedBuffer"}.bytes_in(count, element_size);
  if (bytes == 0) return nullptr;
  DeviceState& state = Access::state(device);
  if (state.description().dedicated_memory && bytes <= state.info().max_allocation_bytes) {
    if (auto pinned = backend::allocate_pinned(state.context(), bytes)) return pinned;
  }
  return allocate_pageable(bytes);
}

}  // namespace bifold::detail
