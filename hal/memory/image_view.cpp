#include <bifold/image_view.hpp>

#include <array>

#include "hal/memory/image_checks.hpp"

namespace bifold::detail {
namespace {

// With the format, they fill the number that a kernel gets beside the memory.
constexpr unsigned size_bits = 20;
constexpr unsigned pitch_bits = 21;

std::string size_text(const ImageShape& shape) { return cat(shape.width, " x ", shape.height); }

}  // namespace

std::string_view pixel_name(PixelFormat format) {
  constexpr std::array names{"uint8_t", "u8x4", "Half", "f16x4", "float", "f32x4", "uint32_t"};
  return names.at(static_cast<std::size_t>(format));
}

std::size_t checked_extent(const ImageShape& shape, std::size_t available) {
  const Checks check{"ImageView"};
  if (((shape.width | shape.height) >> size_bits) != 0) {
    check.refuse("the image is ", size_text(shape), ", but each side must be below 2^", size_bits);
  }
  if (shape.pitch < shape.width || (shape.pitch >> pitch_bits) != 0) {
    check.refuse("the pitch is ", shape.pitch, " pixels, but must be at least the width, ",
                 shape.width, ", and below 2^", pitch_bits);
  }
  if (shape.width == 0 || shape.height == 0) return 0;
  const std::size_t extent = ((shape.height - 1) * shape.pitch) + shape.width;
  if (extent > available) {
    check.refuse(size_text(shape), " pixels at a pitch of ", shape.pitch, " take ", extent,
                 ", but the span holds ", available);
  }
  return extent;
}

void check_crop(const ImageShape& whole, std::size_t x, std::size_t y, std::size_t width,
                std::size_t height) {
  if (x > whole.width || width > whole.width - x || y > whole.height || height > whole.height - y) {
    Checks{"crop"}.refuse(size_text({width, height}), " pixels from (", x, ", ", y,
                          ") pass the edge of an image of ", size_text(whole));
  }
}

ViewArgument as_view(const ImageRegion& image) noexcept {
  auto packed = static_cast<std::uint64_t>(image.format);
  packed = (packed << pitch_bits) | image.shape.pitch;
  packed = (packed << size_bits) | image.shape.height;
  return {image.pixels, (packed << size_bits) | image.shape.width};
}

void check_same_size(const Checks& check, std::string_view name, const ImageShape& shape,
                     std::string_view other_name, const ImageShape& other) {
  if (shape.width != other.width || shape.height != other.height)
    check.refuse(name, " is ", size_text(shape), ", but ", other_name, " is ", size_text(other));
}

void check_foreign_image(const Checks& check, const ImageRegion& view, const ForeignImage& image) {
  check.on_device({"the view", view.pixels});
  if (!image.format) {
    check.refuse(image.name,
                 " is not of one or four channels of bytes, halves or floats, or one of uint32_t");
  }
  if (image.format != view.format) {
    check.refuse(image.name, " holds pixels of ", pixel_name(*image.format),
                 ", but the view those of ", pixel_name(view.format));
  }
  check_same_size(check, image.name, image.shape, "the view", view.shape);
}

std::optional<PixelFormat> pixel_format(std::size_t channels, std::size_t bits, bool floating) {
  using enum PixelFormat;
  if (channels != 1 && channels != 4) return std::nullopt;
  const bool grey = channels == 1;
  if (floating && bits == 16) return grey ? f16 : f16x4;
  if (floating && bits == 32) return grey ? f32 : f32x4;
  if (!floating && bits == 8) return grey ? u8 : u8x4;
  if (!floating && bits == 32 && grey) return u32;
  return std::nullopt;
}

}  // namespace bifold::detail
