#pragma once

#include <bifold/image_view.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// An image in a backend's own form.
struct ForeignImage {
  std::string_view name;
  ImageShape shape;
  std::optional<PixelFormat> format;  ///< Empty if no view can hold its pixels.
};

/// For channels of that many bits each, which are floats or else unsigned.
std::optional<PixelFormat> pixel_format(std::size_t channels, std::size_t bits, bool floating);

void check_same_size(const Checks& check, std::string_view name, const ImageShape& shape,
                     std::string_view other_name, const ImageShape& other);

/// Refuses to copy between the two unless they agree in size and format.
void check_foreign_image(const Checks& check, const ImageRegion& view, const ForeignImage& image);

inline bool is_contiguous(const ImageRegion& image) noexcept {
  return image.pixels.count == image.shape.width * image.shape.height;
}

}  // namespace bifold::detail
