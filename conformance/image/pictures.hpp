#pragma once

#include "harness/generator.hpp"

TYPE_TO_STRING(bifold::u8x4);
TYPE_TO_STRING(bifold::Half);
TYPE_TO_STRING(bifold::f16x4);
TYPE_TO_STRING(bifold::f32x4);

namespace conformance {

struct Frame {
  std::size_t width;
  std::size_t height;
  std::size_t gap = 0;  ///< Pixels between rows.
  std::size_t offset = 0;

  [[nodiscard]] std::size_t size() const { return width * height; }
};

/// With and without gaps, and with rows that do and do not start on 16 bytes.
inline constexpr std::array frames{Frame{0, 3},      Frame{1, 1},        Frame{1, 9, 2},
                                   Frame{48, 5, 16}, Frame{127, 6},      Frame{35, 4, 13},
                                   Frame{300, 1},    Frame{32, 7, 0, 3}, Frame{19, 11, 2, 1}};

inline Frame random_frame(Generator& generator) {
  const std::size_t width = generator.size(5000) + 1;
  return {width, generator.size(40'000 / width), generator.offset(), generator.offset()};
}

/// Pixels on the device, with known ones between and around their rows.
template <class P>
class Picture {
 public:
  Picture(bf::Queue& queue, const Frame& frame, const std::vector<P>& pixels)
      : frame_{frame}, all_{queue, spread(pixels), frame.offset} {}
  Picture(bf::Queue& queue, const Frame& frame)
      : Picture{queue, frame, std::vector<P>(frame.size())} {}

  [[nodiscard]] bf::ImageView<P> view() {
    return {all_.span(), frame_.width, frame_.height, pitch()};
  }

  /// The pixels, once all else has been checked.
  [[nodiscard]] std::vector<P> read() {
    const std::vector<P> all = all_.read();
    std::vector<P> pixels(frame_.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = all[place_of(i)];
    INFO("what lies between the rows");
    check_bits(all, spread(pixels));
    return pixels;
  }

 private:
  [[nodiscard]] std::size_t pitch() const { return frame_.width + frame_.gap; }
  [[nodiscard]] std::size_t place_of(std::size_t i) const {
    return i + (i / frame_.width * frame_.gap);
  }
  [[nodiscard]] std::vector<P> spread(const std::vector<P>& pixels) const {
    std::vector<P> all = random_values<P>(pitch() * frame_.height, 98);
    for (std::size_t i = 0; i < pixels.size(); ++i) all[place_of(i)] = pixels[i];
    return all;
  }

  Frame frame_;
  Fenced<P> all_;
};

template <class P>
struct PixelParts {
  using Sample = P;
  static constexpr std::size_t channels = 1;
};

template <class S>
struct PixelParts<bf::Vec4<S>> {
  using Sample = S;
  static constexpr std::size_t channels = 4;
};

template <class P>
using Samples = std::array<typename PixelParts<P>::Sample, PixelParts<P>::channels>;

/// Finite pixels, whose samples take only a few hundred values.
template <class P>
std::vector<P> random_pixels(std::size_t count) {
  using Sample = typename PixelParts<P>::Sample;
  std::vector<P> pixels(count);
  std::mt19937 engine{5};
  for (P& pixel : pixels) {
    Samples<P> samples{};
    for (Sample& sample : samples) {
      const auto level = static_cast<u8>(engine());
      const f32 value = (static_cast<f32>(level) - 40) / 170;
      if constexpr (std::same_as<Sample, bf::Half>) {
        sample = bf::to_half(value);
      } else if constexpr (std::same_as<Sample, f32>) {
        sample = value;
      } else {
        sample = static_cast<Sample>(level * 0x01010101U);
      }
    }
    pixel = std::bit_cast<P>(samples);
  }
  return pixels;
}

/// For pixels without NaNs.
template <class P>
void check_pixels(const std::vector<P>& got, const std::vector<P>& wanted) {
  check_bits(got, wanted);
  digest(got);
}

}  // namespace conformance
