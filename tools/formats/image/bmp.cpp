#include <SDL_error.h>
#include <SDL_surface.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>

#include "binary_number.hpp"
#include "image_codecs.hpp"

namespace formats {
namespace {

using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;

enum Compression : std::uint32_t { none, rle8, rle4, bit_fields };

[[noreturn]] void fail() { refuse("BMP: ", SDL_GetError()); }

Surface owned(SDL_Surface* surface) {
  if (!surface) fail();
  return {surface, SDL_FreeSurface};
}

template <class T>
T field(std::string_view bytes, std::size_t offset) {
  if (bytes.size() < offset + sizeof(T)) refuse(cut_short);
  return load_number<T>(&bytes[offset]);
}

std::uint8_t level_in(std::uint32_t word, std::uint32_t mask, std::uint8_t if_absent) {
  if (mask == 0) return if_absent;
  return static_cast<std::uint8_t>(((std::uint64_t{word & mask} * 255) + (mask / 2)) / mask);
}

/// SDL knows only the usual masks. The file must hold all the rows.
std::vector<bifold::u8x4> split_by_masks(std::string_view bytes, const Image& image,
                                         std::size_t row_size) {
  std::array<std::uint32_t, 4> masks{};
  for (std::size_t i = 0; i < (field<std::uint32_t>(bytes, 14) >= 56 ? 4U : 3U); ++i)
    masks[i] = field<std::uint32_t>(bytes, 54 + (4 * i));
  const std::size_t word_size = field<std::uint16_t>(bytes, 28) / 8U;
  std::vector<bifold::u8x4> pixels;
  pixels.reserve(std::size_t{image.width} * image.height);
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::size_t row = field<std::int32_t>(bytes, 22) < 0 ? y : image.height - 1 - y;
    const char* byte = &bytes[field<std::uint32_t>(bytes, 10) + (row * row_size)];
    for (std::size_t x = 0; x < image.width; ++x) {
      std::uint32_t word = 0;
      for (std::size_t i = 0; i < word_size; ++i)
        word |= std::uint32_t{load_number<std::uint8_t>(byte++)} << (8 * i);
      pixels.push_back({level_in(word, masks[0], 0), level_in(word, masks[1], 0),
                        level_in(word, masks[2], 0), level_in(word, masks[3], 255)});
    }
  }
  return pixels;
}

/// SDL checks the indices only where they are not in runs.
void check_palette(const SDL_Surface& stored) {
  if (stored.format->BitsPerPixel != 8 || stored.format->palette == nullptr) return;
  for (std::ptrdiff_t y = 0; y < stored.h; ++y) {
    const auto* const row = static_cast<const std::uint8_t*>(stored.pixels) + (y * stored.pitch);
    if (*std::max_element(row, row + stored.w) >= stored.format->palette->ncolors)
      refuse("BMP: a pixel's colour is past the end of the palette");
  }
}

std::vector<bifold::u8x4> opaque_pixels(std::string_view bytes) {
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  const Surface stored = owned(SDL_LoadBMP_RW(SDL_RWFromConstMem(bytes.data(), size), 1));
  check_palette(*stored);
  const Surface rgba = owned(SDL_ConvertSurfaceFormat(stored.get(), SDL_PIXELFORMAT_RGBA32, 0));
  // Rows of four-byte pixels have no padding.
  const auto* const first = static_cast<const bifold::u8x4*>(rgba->pixels);
  std::vector pixels(first, first + (std::ptrdiff_t{rgba->w} * rgba->h));
  // Without bit fields the fourth byte is unused, but SDL may take it for alpha.
  for (bifold::u8x4& pixel : pixels) pixel.w = 255;
  return pixels;
}

}  // namespace

/// SDL cannot read a header alone, and allocates whatever it claims.
Image decode_bmp(std::string_view bytes) {
  const auto header_size = field<std::uint32_t>(bytes, 14);
  const bool of_os2 = header_size == 12;
  const std::int64_t width =
      of_os2 ? field<std::uint16_t>(bytes, 18) : field<std::int32_t>(bytes, 18);
  const std::int64_t height =
      of_os2 ? field<std::uint16_t>(bytes, 20) : field<std::int32_t>(bytes, 22);
  const std::uint64_t bits = field<std::uint16_t>(bytes, of_os2 ? 24 : 28);
  const std::uint32_t compression = of_os2 ? none : field<std::uint32_t>(bytes, 30);

  Image image = image_of_size(width, std::abs(height));
  if (!of_os2 && header_size < 40) refuse("BMP: the header is of no known kind");
  if (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
    refuse("a pixel has ", bits, " bits, not 1, 4, 8, 16, 24 or 32");
  const bool in_runs = (compression == rle8 && bits == 8) || (compression == rle4 && bits == 4);
  if (!in_runs && compression != none && (compression != bit_fields || bits < 16))
    refuse("compression ", compression, " is not supported with ", bits, " bits to a pixel");
  if (in_runs && height < 0)
    refuse("the rows are in runs and from the top, which BMP does not allow");

  const std::uint64_t row_size = ((image.width * bits) + 31) / 32 * 4;
  const std::uint64_t body = in_runs ? field<std::uint32_t>(bytes, 34) : row_size * image.height;
  check_claim(image, field<std::uint32_t>(bytes, 10) + body, bytes.size());
  image.pixels =
      compression == bit_fields ? split_by_masks(bytes, image, row_size) : opaque_pixels(bytes);
  return image;
}

std::string encode_bmp(const Image& image) {
  auto pixels = pixels_as<bifold::u8x4>(image, Encoding::srgb);
  const auto width = static_cast<int>(image.width);
  Surface surface = owned(SDL_CreateRGBSurfaceWithFormatFrom(
      pixels.data(), width, static_cast<int>(image.height), 32, 4 * width, SDL_PIXELFORMAT_RGBA32));
  // More programs read 24 bits than 32.
  if (std::ranges::all_of(pixels, [](bifold::u8x4 pixel) { return pixel.w == 255; }))
    surface = owned(SDL_ConvertSurfaceFormat(surface.get(), SDL_PIXELFORMAT_BGR24, 0));

  constexpr std::size_t room_for_headers = 256;
  std::string bytes(room_for_headers + (4 * pixels.size()), '\0');
  if (SDL_SaveBMP_RW(surface.get(), SDL_RWFromMem(bytes.data(), static_cast<int>(bytes.size())),
                     1) != 0)
    fail();
  bytes.resize(field<std::uint32_t>(bytes, 2));
  return bytes;
}

}  // namespace formats
