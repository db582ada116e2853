#pragma once

#include <bifold/vector_types.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "image.hpp"
#include "vec.hpp"

namespace cli {

inline std::uint8_t to_srgb(float linear) {
  const float encoded = formats::srgb_from_linear(std::clamp(linear, 0.0F, 1.0F));
  return static_cast<std::uint8_t>(std::lround(255 * encoded));
}

inline bifold::u8x4 to_srgb(Vec colour) {
  return {to_srgb(colour.x), to_srgb(colour.y), to_srgb(colour.z), 255};
}

}  // namespace cli
