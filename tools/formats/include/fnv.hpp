#pragma once

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <span>
#include <string>

#include "file_error.hpp"

namespace formats {

/// The 64-bit FNV-1a hash of all the bytes that it has been given.
struct Fnv {
  std::uint64_t value = 0xcbf29ce484222325;

  void add(const auto& elements) {
    for (const std::byte byte : std::as_bytes(std::span{elements}))
      value = (value ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  }

  /// In 16 hex digits.
  [[nodiscard]] std::string text() const {
    return message(std::hex, std::setfill('0'), std::setw(16), value);
  }
};

}  // namespace formats
