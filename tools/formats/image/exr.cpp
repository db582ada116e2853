#include <IexBaseExc.h>
#include <ImfAttribute.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "binary_number.hpp"
#include "image_codecs.hpp"
#include "lines.hpp"

namespace formats {
namespace exr {
namespace {

/// The channels that a pixel's four samples are in. One that is empty is passed over.
using Names = std::array<std::string, 4>;

/// The channels whose names have one prefix, such as "Scene.Combined.".
struct Layer {
  std::string prefix;
  Names names;
  enum class Kind { colour, luminance_and_chroma, vector, grey, unknown } kind;
};

template <class Pixel>
constexpr Imf::PixelType type_of = sizeof(Pixel) == sizeof(bifold::f16x4) ? Imf::HALF : Imf::FLOAT;

/// OpenEXR 3.3.1 opens no stream that lacks a name.
struct Source : Imf::IStream {
  explicit Source(std::string_view all) : Imf::IStream{"image"}, bytes{all} {}

  /// OpenEXR 3.3 reads ahead in the header, and takes what it got before the exception.
  bool read(char* to, int count) override {
    const std::uint64_t end = place + static_cast<std::size_t>(count);
    if (place < bytes.size()) place += bytes.copy(to, end - place, place);
    ran_out = ran_out || place != end;
    if (place != end) throw Iex::InputExc{cut_short};
    return place < bytes.size();
  }
  std::uint64_t tellg() override { return place; }
  void seekg(std::uint64_t to) override { place = to; }

  std::string_view bytes;
  std::uint64_t place = 0;
  bool ran_out = false;
};

/// A known type is read by its content. Were that not its size, OpenEXR would find other
/// attributes after it than those that were checked.
void check_value(const std::string& type, std::string_view value, int version) {
  Imf::staticInitialize();
  if (!Imf::Attribute::knownType(type.c_str())) return;
  Source source{value};
  const std::unique_ptr<Imf::Attribute> attribute{Imf::Attribute::newAttribute(type.c_str())};
  attribute->readValueFrom(source, static_cast<int>(value.size()), version);
  if (source.tellg() != value.size())
    refuse("the header is damaged: an attribute of type ", type, " has the wrong size");
}

/// OpenEXR allocates for the size that an attribute claims, before it reads any of it.
void check_attributes(std::string_view rest) {
  const auto take_name = [&] {
    const std::string_view name = take_bytes(rest, rest.find('\0'));
    take_bytes(rest, 1);
    return name;
  };
  const auto take_number = [&] { return load_number<std::int32_t>(take_bytes(rest, 4).data()); };
  take_number();  // the signature
  const int version = take_number();
  do {
    while (!take_name().empty()) {
      const std::string type{take_name()};
      check_value(type, take_bytes(rest, static_cast<std::size_t>(take_number())), version);
    }
  } while (Imf::isMultiPart(version) && !rest.starts_with('\0'));
}

/// An InputFile would allocate for whatever size the header claims.
Image checked_header(std::string_view bytes) {
  check_attributes(bytes);
  int version = load_number<std::int32_t>(&bytes[4]);
  Source source{bytes.substr(8)};
  Imf::Header header;
  header.readFrom(source, version);
  const auto [low, high] = header.dataWindow();
  return image_of_size(std::int64_t{high.x} - low.x + 1, std::int64_t{high.y} - low.y + 1);
}

Layer layer_of(const std::string& prefix, const std::vector<std::string>& channels) {
  const auto has = [&](const std::string& name) { return std::ranges::count(channels, name) > 0; };
  const auto layer = [&](Layer::Kind kind, Names names) {
    for (std::string& name : names) name = has(name) ? message(prefix, name) : "";
    return Layer{prefix, names, kind};
  };
  for (const Names& rgba : {Names{"R", "G", "B", "A"}, Names{"red", "green", "blue", "alpha"}})
    if (has(rgba[0]) || has(rgba[1]) || has(rgba[2])) return layer(Layer::Kind::colour, rgba);
  if (has("RY") || has("BY")) return layer(Layer::Kind::luminance_and_chroma, {});
  if (has("X") && has("Y")) return layer(Layer::Kind::vector, {"X", "Y", "Z", "A"});
  const bool is_alone = channels.size() == 1 || (channels.size() == 2 && has("A"));
  const std::string grey = has("Y") ? "Y" : channels[channels[0] == "A" ? channels.size() - 1 : 0];
  return layer(has("Y") || is_alone ? Layer::Kind::grey : Layer::Kind::unknown,
               {grey, "", "", grey == "A" ? "" : "A"});
}

/// The picture with no prefix, or else a renderer's finished one, or else the likeliest.
Layer main_layer(const Imf::ChannelList& channels) {
  std::map<std::string, std::vector<std::string>> by_prefix;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    const std::size_t dot = name.rfind('.') + 1;
    by_prefix[name.substr(0, dot)].push_back(name.substr(dot));
  }
  std::vector<Layer> layers;
  layers.reserve(by_prefix.size());
  for (const auto& [prefix, names] : by_prefix) layers.push_back(layer_of(prefix, names));
  const auto best = std::ranges::min_element(layers, {}, [](const Layer& layer) {
    const std::string name = lower_case(layer.prefix);
    const bool is_own = name.empty() && (layer.kind < Layer::Kind::vector || layer.names[0] == "Y");
    const bool is_finished = name.ends_with("combined.") || name.ends_with("beauty.");
    return std::tuple{!is_own, !is_finished, layer.kind};
  });
  if (best == layers.end() || best->kind == Layer::Kind::unknown)
    refuse("no layer has R, G and B, or Y, or a single channel");
  return *best;
}

/// Of the `pixels` that fill `window`.
template <class Pixel>
Imf::FrameBuffer frame_of(const std::vector<Pixel>& pixels, const Imath::Box2i& window,
                          const Names& names) {
  const Pixel& first = pixels.front();
  const std::array samples{&first.x, &first.y, &first.z, &first.w};
  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (!names[i].empty())
      frame.insert(names[i], Imf::Slice::Make(type_of<Pixel>, samples[i], window, sizeof(Pixel)));
  return frame;
}

/// `aim(pixels, rows)` tells the file where those rows go. They start as opaque black.
template <class Pixel>
std::vector<Pixel> read_pixels(Source& source, auto& file, const Pixel& black, const auto& aim) {
  source.ran_out = false;
  const Imath::Box2i& window = file.header().dataWindow();
  const auto read_rows = [&](int top, int bottom) {
    const Imath::Box2i rows{{window.min.x, top}, {window.max.x, bottom}};
    const Imath::V2i size = rows.size() + Imath::V2i{1, 1};
    std::vector pixels(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y), black);
    aim(pixels, rows);
    file.readPixels(top, bottom);
    if (source.ran_out) refuse(cut_short);  // OpenEXR 3.3 would fill in zeros
    return pixels;
  };
  // A file that is cut short lacks one of these rows, and so fails before the rest is allocated.
  for (const int row : {window.min.y, window.max.y}) read_rows(row, row);
  return read_rows(window.min.y, window.max.y);
}

template <class Sample, class Pixel = bifold::Vec4<Sample>>
std::vector<Pixel> read_layer(Source& source, Imf::InputFile& file, const Layer& layer,
                              Sample one) {
  auto pixels = read_pixels(source, file, Pixel{{}, {}, {}, one}, [&](auto& to, auto& rows) {
    file.setFrameBuffer(frame_of(to, rows, layer.names));
  });
  if (layer.kind == Layer::Kind::grey)
    for (Pixel& pixel : pixels) pixel.y = pixel.z = pixel.x;
  return pixels;
}

std::vector<bifold::f16x4> read_luminance_and_chroma(Source& source, const std::string& prefix) {
  source.seekg(0);
  Imf::RgbaInputFile file{source, prefix.substr(0, prefix.rfind('.'))};
  return read_pixels(source, file, bifold::f16x4{}, [&](auto& to, const Imath::Box2i& rows) {
    file.setFrameBuffer(Imf::ComputeBasePointer(std::bit_cast<Imf::Rgba*>(to.data()), rows), 1,
                        static_cast<std::size_t>(rows.size().x) + 1);
  });
}

template <class Pixel>
std::string encode_as(const Image& image) {
  const std::vector<Pixel> pixels = pixels_as<Pixel>(image, Encoding::linear);
  Imf::Header header{static_cast<int>(image.width), static_cast<int>(image.height)};
  const Names names{"R", "G", "B", "A"};
  for (const std::string& name : names)
    header.channels().insert(name, Imf::Channel{type_of<Pixel>});
  Imf::StdOSStream stream;
  {
    // Its destructor completes the file.
    Imf::OutputFile file{stream, header};
    file.setFrameBuffer(frame_of(pixels, header.dataWindow(), names));
    file.writePixels(static_cast<int>(image.height));
  }
  return stream.str();
}

/// Without the preamble that names the stream.
std::string cause_of(const Iex::BaseExc& error) {
  const std::string_view text = error.what();
  const std::size_t end = text.rfind("\". ");
  return message("EXR: ", text.substr(end == text.npos ? 0 : end + 3));
}

}  // namespace
}  // namespace exr

Image decode_exr(std::string_view bytes) {
  exr::Source source{bytes};
  try {
    Image image = exr::checked_header(bytes);
    image.encoding = Encoding::linear;
    Imf::InputFile file{source};
    const Imf::ChannelList& all = file.header().channels();
    const exr::Layer layer = exr::main_layer(all);
    const auto is_half = [&](auto& name) { return name.empty() || all[name].type == Imf::HALF; };
    if (layer.kind == exr::Layer::Kind::luminance_and_chroma) {
      image.pixels = exr::read_luminance_and_chroma(source, layer.prefix);
    } else if (std::ranges::all_of(layer.names, is_half)) {
      image.pixels = exr::read_layer(source, file, layer, bifold::to_half(1.0F));
    } else {
      image.pixels = exr::read_layer(source, file, layer, 1.0F);
    }
    return image;
  } catch (const Iex::BaseExc& error) {
    refuse(source.ran_out ? cut_short : exr::cause_of(error));
  }
}

std::string encode_exr(const Image& image) try {
  return std::holds_alternative<std::vector<bifold::f32x4>>(image.pixels)
             ? exr::encode_as<bifold::f32x4>(image)
             : exr::encode_as<bifold::f16x4>(image);
} catch (const Iex::BaseExc& error) {
  refuse(exr::cause_of(error));
}

}  // namespace formats
