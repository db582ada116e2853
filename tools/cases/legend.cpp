#include "legend.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <string>

#include "lines.hpp"
#include "renderer.hpp"

namespace cases {
namespace {

// In the font's units, each of which is a square of whole pixels.
constexpr int legend_rows = 18;
constexpr int legend_margin = 8;
constexpr int text_top = 5;

std::uint32_t font_scale(render::Size picture) {
  if (picture[0] < 280 || picture[1] < 100) return 0;
  return std::max(std::min(picture[0] / 400, picture[1] / 250), 1U);
}

bf::u8x4 encoded(const bf::Point3f& linear) {
  const auto byte = [](float x) {
    const float srgb = x <= 0.0031308F ? 12.92F * x : (1.055F * std::pow(x, 1 / 2.4F)) - 0.055F;
    return static_cast<std::uint8_t>(std::lround(255 * srgb));
  };
  return {byte(linear.x), byte(linear.y), byte(linear.z), 255};
}

struct Canvas {
  int scale, width;
  std::vector<bf::u8x4> pixels = std::vector<bf::u8x4>(
      static_cast<std::size_t>(width * scale * legend_rows), {255, 255, 255, 255});

  /// In pixels.
  void fill(int left, int top, int right, int bottom, bf::u8x4 colour) {
    for (int y = top; y < bottom; ++y) {
      for (int x = std::max(left, 0); x < std::min(right, width); ++x)
        pixels[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
               static_cast<std::size_t>(x)] = colour;
    }
  }

  [[nodiscard]] int width_of(std::string text) const {
    return scale * stb_easy_font_width(text.data());
  }

  void write(int left, std::string text) {
    // The font gives a rectangle as four vertices, each of x, y and two more words.
    using Rectangle = std::array<float, 16>;
    std::vector<Rectangle> rectangles(32 * text.size());
    const int count = stb_easy_font_print(0, text_top, text.data(), nullptr, rectangles.data(),
                                          static_cast<int>(rectangles.size() * sizeof(Rectangle)));
    rectangles.resize(static_cast<std::size_t>(count));
    for (const Rectangle& corners : rectangles) {
      const auto at = [&](std::size_t word) { return scale * static_cast<int>(corners[word]); };
      fill(left + at(0), at(1), left + at(8), at(9), {50, 54, 62, 255});
    }
  }
};

std::string label_of(Field field) {
  const char* const unit = field == Field::pressure  ? "Pa"
                           : field == Field::density ? "kg/m^3"
                                                     : "m/s";
  std::string name{field_names[static_cast<std::size_t>(field)]};
  std::ranges::replace(name, '_', ' ');
  return name + " (" + unit + ")";
}

}  // namespace

std::uint32_t legend_height(render::Size picture) { return legend_rows * font_scale(picture); }

std::vector<bf::u8x4> legend_of(render::Size picture, double time, Field field,
                                std::array<float, 2> range) {
  const auto scale = static_cast<int>(font_scale(picture));
  if (scale == 0) return {};
  Canvas canvas{scale, static_cast<int>(picture[0])};
  canvas.write(scale * legend_margin,
               formats::message("t = ", std::showpoint, std::setprecision(4), time, " s"));

  int right = canvas.width - (scale * legend_margin);
  const auto write_leftwards = [&](const std::string& text) {
    canvas.write(right - canvas.width_of(text), text);
    right -= canvas.width_of(text) + (4 * scale);
  };
  write_leftwards(formats::number_text(range[1], 6));
  const int bar = canvas.width / 5;
  right -= bar;
  for (int x = 0; x < bar; ++x) {
    const float shade = static_cast<float>(x) / static_cast<float>(bar - 1);
    canvas.fill(right + x, scale * (text_top - 1), right + x + 1, scale * (text_top + 8),
                encoded(render::ramp_colour(shade)));
  }
  right -= 4 * scale;
  write_leftwards(label_of(field) + "   " + formats::number_text(range[0], 6));
  return std::move(canvas.pixels);
}

}  // namespace cases
