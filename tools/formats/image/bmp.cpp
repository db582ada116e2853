#include <SDL_error.h>
#include <SDL_surface.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <memory>

#include "binary_number.hpp"
#include "image_codecs.hpp"

namespace formats {
namespace bmp {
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

bool is_of_os2(std::string_view bytes) { return field<std::uint32_t>(bytes, 14) == 12; }

std::uint32_t compression_of(std::string_view bytes) {
  return is_of_os2(bytes) ? none : field<std::uint32_t>(bytes, 30);
}

/// SDL cannot read a header alone, and allocates whatever it claims.
Image checked_header(std::string_view bytes) {
  const bool of_os2 = is_of_os2(bytes);
  const std::int64_t width =
      of_os2 ? field<std::uint16_t>(bytes, 18) : field<std::int32_t>(bytes, 18);
  const std::int64_t height = std::abs(
      std::int64_t{of_os2 ? field<std::uint16_t>(bytes, 20) : field<std::int32_t>(bytes, 22)});
  const std::uint64_t bits = field<std::uint16_t>(bytes, of_os2 ? 24 : 28);
  const std::uint32_t compression = compression_of(bytes);

  Image image = image_of_size(width, height);
  if (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
    refuse("a pixel has ", bits, " bits, not 1, 4, 8, 16, 24 or 32");
  const bool in_runs = (compression == rle8 && bits == 8) || (compression == rle4 && bits == 4);
  if (!in_runs && compression != none && (compression != bit_fields || bits < 16))
    refuse("compression ", compression, " is not supported with ", bits, " bits to a pixel");
  if (in_runs && field<std::int32_t>(bytes, 22) < 0)
    refuse("the rows are in runs and from the top, which BMP does not allow");

  const std::uint64_t row_size = ((image.width * bits) + 31) / 32 * 4;
  const std::uint64_t body = in_runs ? field<std::uint32_t>(bytes, 34) : row_size * image.height;
  check_claim(image, field<std::uint32_t>(bytes, 10) + body, bytes.size());
  return image;
}

Surface loaded(std::string_view bytes) {
  const auto size = std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max());
  return owned(SDL_LoadBMP_RW(SDL_RWFromConstMem(bytes.data(), static_cast<int>(size)), 1));
}

std::uint8_t level_in(std::uint32_t word, std::uint32_t mask, std::uint8_t if_absent) {
  if (mask == 0) return if_absent;
  return static_cast<std::uint8_t>(((std::uint64_t{word & mask} * 255) + (mask / 2)) / mask);
}

/// SDL knows only the usual masks. So it is shown those, and its words are split by the real ones.
std::vector<bifold::u8x4> split_by_masks(std::string_view bytes) {
  constexpr std::size_t masks_at = 54;
  const std::size_t count = field<std::uint32_t>(bytes, 14) >= 56 ? 4 : 3;
  const std::size_t word_size = field<std::uint16_t>(bytes, 28) / 8U;
  std::array<std::uint32_t, 4> masks{};
  for (std::size_t i = 0; i < count; ++i)
    masks[i] = field<std::uint32_t>(bytes, masks_at + (4 * i));

  using Masks = std::array<std::uint32_t, 4>;
  const Masks usual =
      word_size == 2 ? Masks{0xf800, 0x07e0, 0x001f} : Masks{0xff0000, 0xff00, 0xff};
  std::string shown{bytes};
  for (std::size_t i = 0; i < 4 * count; ++i)
    shown[masks_at + i] = static_cast<char>(usual[i / 4] >> (8 * (i % 4)));
  const Surface stored = loaded(shown);

  std::vector<bifold::u8x4> pixels;
  for (std::ptrdiff_t y = 0; y < stored->h; ++y) {
    const auto* byte = static_cast<const std::uint8_t*>(stored->pixels) + (y * stored->pitch);
    for (int x = 0; x < stored->w; ++x) {
      std::uint32_t word = 0;
      for (std::size_t i = 0; i < word_size; ++i) word |= std::uint32_t{*byte++} << (8 * i);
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
  const Surface stored = loaded(bytes);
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
}  // namespace bmp

Image decode_bmp(std::string_view bytes) {
  Image image = bmp::checked_header(bytes);
  image.pixels = bmp::compression_of(bytes) == bmp::bit_fields ? bmp::split_by_masks(bytes)
                                                               : bmp::opaque_pixels(bytes);
  if (std::get<0>(image.pixels).size() != std::size_t{image.width} * image.height)
    refuse("BMP: the header is of no known kind");
  return image;
}

std::string encode_bmp(const Image& image) {
  auto pixels = pixels_as<bifold::u8x4>(image, Encoding::srgb);
  const auto width = static_cast<int>(image.width);
  bmp::Surface surface = bmp::owned(SDL_CreateRGBSurfaceWithFormatFrom(
      pixels.data(), width, static_cast<int>(image.height), 32, 4 * width, SDL_PIXELFORMAT_RGBA32));
  // More programs read 24 bits than 32.
  if (std::ranges::all_of(pixels, [](bifold::u8x4 pixel) { return pixel.w == 255; }))
    surface = bmp::owned(SDL_ConvertSurfaceFormat(surface.get(), SDL_PIXELFORMAT_BGR24, 0));

  constexpr std::size_t room_for_headers = 256;
  std::string bytes(room_for_headers + (4 * pixels.size()), '\0');
  if (SDL_SaveBMP_RW(surface.get(), SDL_RWFromMem(bytes.data(), static_cast<int>(bytes.size())),
                     1) != 0)
    bmp::fail();
  bytes.resize(bmp::field<std::uint32_t>(bytes, 2));
  return bytes;
}

}  // namespace formats
