#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "hal/runtime/checks.hpp"

namespace bifold::detail {

inline Named named_on_host(std::string_view name, std::span<const std::byte> bytes,
                           std::size_t element_size) {
  return {name, {nullptr, 0, bytes.size() / element_size, element_size}, bytes.data()};
}

// Through bytes, since the caller's type may be another of the same size.

template <class T>
T load_element(const std::byte* array, std::size_t index) noexcept {
  T value{};
  std::memcpy(&value, array + (index * sizeof(T)), sizeof(T));
  return value;
}

template <class T>
void store_element(std::byte* array, std::size_t index, T value) noexcept {
  std::memcpy(array + (index * sizeof(T)), &value, sizeof(T));
}

}  // namespace bifold::detail
