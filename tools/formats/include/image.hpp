#pragma once

#include <bifold/half.hpp>
#include <bifold/vector_types.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

namespace formats {

enum class Encoding {
  srgb,    ///< With straight alpha, as in BMP, JPEG and PNG.
  linear,  ///< With the colours multiplied by alpha, as in EXR.
};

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

enum class ImageFormat { bmp, exr, jpeg, png };

inline constexpr std::int64_t max_image_side = 65'535;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 27U;

/// What the extension names, in any letter case.
[[nodiscard]] std::optional<ImageFormat> image_format_of(const std::filesystem::path& path);

/// Reads the format that the content shows, and keeps the values as they are stored: EXR gives
/// halves or floats, a PNG of 16 bits floats, and all else bytes. There is at least one pixel.
/// Throws FileError, for an image past the limits above before decoding it.
[[nodiscard]] Image read_image(const std::filesystem::path& path);

/// Writes the format that the extension names, in that format's encoding, as `write_file` does.
/// A PNG has 8 bits if the pixels are bytes, and otherwise 16; an EXR has floats if they are
/// floats, and otherwise halves. JPEG drops alpha. Throws FileError.
void write_image(const std::filesystem::path& path, const Image& image);

/// The same for PNG, which a build may have without the other formats.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace formats
