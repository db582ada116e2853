#include "image.hpp"

#include <algorithm>
#include <array>

#include "file_bytes.hpp"
#include "image_codecs.hpp"
#include "lines.hpp"

namespace formats {
namespace {

struct Codec {
  ImageFormat format;
  std::string_view extension;
  std::string_view signature;
  Image (*decode)(std::string_view);
  std::string (*encode)(const Image&);
};

constexpr std::array codecs{Codec{ImageFormat::bmp, ".bmp", "BM", decode_bmp, encode_bmp},
                            Codec{ImageFormat::exr, ".exr", "v/1\1", decode_exr, encode_exr},
                            Codec{ImageFormat::jpeg, ".jpg", "\xFF\xD8", decode_jpeg, encode_jpeg},
                            Codec{ImageFormat::jpeg, ".jpeg", "\xFF\xD8", decode_jpeg, encode_jpeg},
                            Codec{ImageFormat::png, ".png", "\x89PNG", decode_png, encode_png}};

const Codec* codec_named_by(const std::filesystem::path& path) {
  const auto found =
      std::ranges::find(codecs, lower_case(path.extension().string()), &Codec::extension);
  return found == codecs.end() ? nullptr : &*found;
}

}  // namespace

std::optional<ImageFormat> image_format_of(const std::filesystem::path& path) {
  const Codec* const codec = codec_named_by(path);
  return codec ? std::optional{codec->format} : std::nullopt;
}

Image read_image(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const std::string bytes = read_file(path);
    for (const Codec& codec : codecs)
      if (bytes.starts_with(codec.signature)) return codec.decode(bytes);
    refuse(bytes.empty() ? "the file is empty" : "this is not a BMP, EXR, JPEG or PNG image");
  });
}

void write_image(const std::filesystem::path& path, const Image& image) {
  const Codec* const codec = codec_named_by(path);
  if (!codec) throw FileError{path, "the name must end in .bmp, .exr, .jpg, .jpeg or .png"};
  write_encoded(path, image, codec->encode);
}

}  // namespace formats
