#pragma once

#include <bifold/image_view.hpp>
#include <bifold/range.hpp>

#include <initializer_list>
#include <string_view>

#include "hal/memory/image_checks.hpp"

namespace bifold::detail {

/// An image, and what an error calls it.
struct NamedImage {
  std::string_view name;
  ImageRegion image;
};

/// Refuses images that are on another device or differ in size, and an output that overlaps an
/// input. With `in_place` it may be that very input.
void check_images(const Checks& check, std::initializer_list<NamedImage> inputs,
                  const NamedImage& output, bool in_place = false);

/// Copies without checking.
void copy_pixels(Queue& queue, const ImageRegion& from, const ImageRegion& to);

/// Refuses more pixels than those of `order` can number.
void check_numbering(const Checks& check, const ImageRegion& order);

inline std::size_t channels_of(PixelFormat format) noexcept {
  using enum PixelFormat;
  return format == u8x4 || format == f16x4 || format == f32x4 ? 4 : 1;
}

inline Range each_pixel(const ImageRegion& image) noexcept {
  return {image.shape.width, image.shape.height};
}

}  // namespace bifold::detail
