#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include "file_error.hpp"

namespace formats {

/// `bytes` need not be aligned.
template <class T>
[[nodiscard]] T load_number(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

/// Takes the start of `header`.
inline std::string_view take_bytes(std::string_view& header, std::size_t count) {
  if (count > header.size()) refuse("the file ends within its header");
  return std::exchange(header, header.substr(count)).substr(0, count);
}

}  // namespace formats
