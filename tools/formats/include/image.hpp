#pragma once

#include <bifold/half.hpp>
#include <bifold/vector_types.hpp>

#include <cmath>
#include <cstdint>
#include <variant>
#include <vector>

namespace formats {

enum class Encoding {
  srgb,    ///< With straight alpha, as in BMP, JPEG and PNG.
  linear,  ///< With the colours multiplied by alpha, as in EXR.
};

[[nodiscard]] inline float srgb_from_linear(float x) {
  return x <= 0.0031308F ? 12.92F * x : (1.055F * std::pow(x, 1 / 2.4F)) - 0.055F;
}

[[nodiscard]] inline float linear_from_srgb(float x) {
  return x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F);
}

/// Red, green, blue and alpha, in rows from the top. White is 255 in bytes, and otherwise 1.
using Pixels =
    std::variant<std::vector<bifold::u8x4>, std::vector<bifold::f16x4>, std::vector<bifold::f32x4>>;

struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Pixels pixels;
  Encoding encoding = Encoding::srgb;
};

/// The image's pixels as `u8x4`, `u16x4`, `f16x4` or `f32x4`, in `encoding`. Integers are rounded
/// and clamped, white is their largest value, and a NaN becomes 0.
template <class Pixel>
[[nodiscard]] std::vector<Pixel> pixels_as(const Image& image, Encoding encoding);

}  // namespace formats
