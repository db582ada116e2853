#pragma once

#include <bifold/image_view.hpp>
#include <bifold/range.hpp>

#include <concepts>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "hal/launch/typed_launch.hpp"
#include "hal/memory/image_checks.hpp"

namespace bifold::detail {

// In a kernel's C++ signature, these stand for `Image` and `ConstImage` parameters whose pixel
// format is known only at run time. A launch passes an ImageRegion for either.
struct AnyImage {};
struct AnyConstImage {};

template <class T>
concept AnyImageParameter = std::same_as<T, AnyImage> || std::same_as<T, AnyConstImage>;

template <AnyImageParameter T>
struct Passed<T> : std::type_identity<ImageRegion> {};

template <AnyImageParameter T>
struct ArgumentTraits<T> {
  static constexpr Parameter parameter{
      Passing::view, {}, std::same_as<T, AnyImage> ? "Image" : "ConstImage"};
  static Argument erase(const ImageRegion& image) { return as_view(image); }
};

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
