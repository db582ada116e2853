#include "png_file.hpp"

#include <png.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "file_error.hpp"
#include "output_file.hpp"

namespace formats {

void write_png(const std::filesystem::path& path, const Picture& picture) {
  if (picture.pixels.size() != std::size_t{picture.width} * picture.height)
    throw FileError{path, "the picture's pixels do not match its size"};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = picture.height;
  image.format = PNG_FORMAT_RGB;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::byte> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0)
    throw FileError{path, "cannot encode the picture: " + std::string{image.message}};
  write_file(path, std::span{bytes}.first(size));
}

}  // namespace formats
