#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace formats {

struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels;  ///< sRGB, in rows from the top.
};

}  // namespace formats
