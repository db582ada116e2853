#include "image_codecs.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>

#include "file_bytes.hpp"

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

/// By the transfer function of sRGB.
float recoded(float x, float alpha, Encoding from, Encoding to) {
  if (from == to) return x;
  if (to == Encoding::linear)
    return (x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F)) * alpha;
  if (alpha > 0) x /= std::min(alpha, 1.0F);
  return x <= 0.0031308F ? 12.92F * x : (1.055F * std::pow(x, 1 / 2.4F)) - 0.055F;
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

Image image_of_size(std::int64_t width, std::int64_t height) {
  const std::string size = message("the image is ", width, " x ", height, " pixels, but ");
  if (width < 1 || height < 1) refuse(size, "must be at least 1 each way");
  if (std::max(width, height) > max_image_side || width * height > max_image_pixels)
    refuse(size, "the limits are ", max_image_side, " each way and ", max_image_pixels, " in all");
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {}};
}

void check_claim(const Image& image, std::uint64_t least, std::uint64_t held) {
  if (held < least)
    refuse("the header claims ", image.width, " x ", image.height, " pixels, which take at least ",
           least, " bytes, but the file holds ", held);
}

void write_encoded(const std::filesystem::path& path, const Image& image,
                   std::string (*encode)(const Image&)) {
  naming_file(path, [&] {
    image_of_size(image.width, image.height);
    const auto count = std::visit([](const auto& pixels) { return pixels.size(); }, image.pixels);
    if (count != std::size_t{image.width} * image.height) refuse("the pixels do not fit the size");
    const std::string bytes = encode(image);
    write_file(path, std::as_bytes(std::span{bytes}));
  });
}

void write_png(const std::filesystem::path& path, const Image& image) {
  write_encoded(path, image, encode_png);
}

}  // namespace formats
