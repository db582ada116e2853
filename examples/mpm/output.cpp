#include "output.hpp"

#include <array>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <iomanip>
#include <system_error>

namespace {

constexpr std::size_t frame_side = 320;  // In pixels, as is the gap between frames.
constexpr std::size_t gap = 4;

using Colour = std::array<u64, 3>;
constexpr Colour night{14, 22, 40};
constexpr std::array<Colour, 2> ball_colours{{{205, 232, 255}, {255, 196, 140}}};

/// How much of each ball lies in a pixel. These are integers, so their sums have no order either.
using Cover = std::array<u64, 2>;
constexpr u64 subpixels = 16;

/// Shares each particle among the four pixels around it.
std::vector<Cover> cover_of(const Model& model, const Frame& frame) {
  std::vector<Cover> pixels(frame_side * frame_side);
  const float scale = static_cast<float>(((frame_side - 1) * subpixels) - 1) / model.side;
  for (const Particle& p : frame) {
    const auto x = static_cast<u64>(p.position.x * scale);
    const auto y = static_cast<u64>((model.side - p.position.y) * scale);
    const std::array across{subpixels - (x % subpixels), x % subpixels};
    const std::array down{subpixels - (y % subpixels), y % subpixels};
    const std::size_t corner = (y / subpixels * frame_side) + (x / subpixels);
    const std::size_t ball = p.id < model.particles / 2 ? 0 : 1;
    for (std::size_t k = 0; k < 4; ++k)
      pixels[corner + (k / 2 * frame_side) + (k % 2)][ball] += across[k % 2] * down[k / 2];
  }
  return pixels;
}

void finish(std::ofstream& file, const std::string& path) {
  file.close();
  if (!file) throw std::system_error{errno, std::generic_category(), "cannot write " + path};
}

}  // namespace

void write_picture(const std::string& path, const Model& model, std::span<const Frame> frames) {
  const std::size_t width = (frames.size() * (frame_side + gap)) - gap;
  // The background weighs as much as a fifth of the fresh snow that would fill a pixel.
  const float pixel = model.side / frame_side;
  const auto background =
      1 + static_cast<u64>(pixel * pixel / model.volume * subpixels * subpixels / 5);
  std::string bytes(3 * width * frame_side, '\x50');
  for (std::size_t f = 0; f < frames.size(); ++f) {
    const std::vector<Cover> pixels = cover_of(model, frames[f]);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const auto [first, second] = pixels[i];
      const std::size_t place =
          (i / frame_side * width) + (f * (frame_side + gap)) + (i % frame_side);
      for (std::size_t c = 0; c < 3; ++c) {
        const u64 sum =
            (background * night[c]) + (first * ball_colours[0][c]) + (second * ball_colours[1][c]);
        bytes[(3 * place) + c] = static_cast<char>(sum / (background + first + second));
      }
    }
  }
  std::ofstream file{path, std::ios::binary};
  file << "P6\n" << width << ' ' << frame_side << "\n255\n" << bytes;
  finish(file, path);
}

void write_csv(const std::string& path, const Frame& particles) {
  std::ofstream file{path};
  file << std::setprecision(9) << "id,x,y,vx,vy,Cxx,Cxy,Cyx,Cyy,Fxx,Fxy,Fyx,Fyy,Jp\n";
  for (const Particle& p : particles) {
    file << p.id;
    for (const vec2f& v : {p.position, p.velocity}) file << ',' << v.x << ',' << v.y;
    for (const mat2f& a : {p.velocity_gradient, p.elastic})
      for (const auto& row : a.m) file << ',' << row[0] << ',' << row[1];
    file << ',' << p.plastic << '\n';
  }
  finish(file, path);
}
