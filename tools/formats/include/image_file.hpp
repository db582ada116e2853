#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "image.hpp"

namespace formats {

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
