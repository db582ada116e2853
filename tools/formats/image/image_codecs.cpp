#include "image_codecs.hpp"

#include <algorithm>

#include "file_bytes.hpp"

namespace formats {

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
