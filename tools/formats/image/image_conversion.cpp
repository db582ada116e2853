#include <algorithm>
#include <concepts>
#include <limits>

#include "image.hpp"

namespace formats {
namespace {

float fraction_of(std::uint8_t value) { return static_cast<float>(value) / 255; }
float fraction_of(bifold::Half value) { return bifold::to_float(value); }
float fraction_of(float value) { return value; }

template <class Sample>
Sample sample_of(float fraction) {
  if constexpr (std::integral<Sample>) {
    constexpr float white = std::numeric_limits<Sample>::max();
    return static_cast<Sample>(fraction > 0 ? std::lround(white * std::min(fraction, 1.0F)) : 0);
  } else if constexpr (std::same_as<Sample, bifold::Half>) {
    return bifold::to_half(fraction);
  } else {
    return fraction;
  }
}

float recoded(float colour, float alpha, Encoding from, Encoding to) {
  if (from == to) return colour;
  if (to == Encoding::linear) return linear_from_srgb(colour) * alpha;
  return srgb_from_linear(alpha > 0 ? colour / std::min(alpha, 1.0F) : colour);
}

}  // namespace

template <class Pixel>
std::vector<Pixel> pixels_as(const Image& image, Encoding encoding) {
  using Sample = decltype(Pixel::x);
  const auto convert = [&]<class Stored>(const std::vector<Stored>& pixels) {
    if constexpr (std::same_as<Stored, Pixel>) {
      if (image.encoding == encoding) return pixels;
    }
    std::vector<Pixel> converted(pixels.size());
    std::ranges::transform(pixels, converted.begin(), [&](const Stored& pixel) {
      const float alpha = fraction_of(pixel.w);
      const auto colour = [&](auto value) {
        return sample_of<Sample>(recoded(fraction_of(value), alpha, image.encoding, encoding));
      };
      return Pixel{colour(pixel.x), colour(pixel.y), colour(pixel.z), sample_of<Sample>(alpha)};
    });
    return converted;
  };
  return std::visit(convert, image.pixels);
}

template std::vector<bifold::u8x4> pixels_as(const Image&, Encoding);
template std::vector<bifold::u16x4> pixels_as(const Image&, Encoding);
template std::vector<bifold::f16x4> pixels_as(const Image&, Encoding);
template std::vector<bifold::f32x4> pixels_as(const Image&, Encoding);

}  // namespace formats
