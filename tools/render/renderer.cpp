#include "renderer.hpp"

#include <bifold/buffer.hpp>
#include <bifold/bvh.hpp>
#include <bifold/program.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <vector>

#include "kernels.hpp"
#include "vec.hpp"

namespace render {

namespace bf = bifold;

// render.kernel has the same two structs.
// NOLINTBEGIN(misc-use-internal-linkage): they are members of Renderer::State

struct Sample {
  float x, y;
  std::array<Vec, 3> to_light;
};

struct Settings {
  std::uint32_t samples;
  std::uint32_t lights;
  float shadow_reach;
  float shadow_bias;
  std::uint32_t particles_cast_shadows;
  float radius = 0;
  bf::Box3f tank = {};
  float edge_radius = 0;
};
// NOLINTEND(misc-use-internal-linkage)

using Points = bf::Span<const Vec>;
using Particles = bf::Span<const Particle>;

namespace {

constexpr std::array<Vec, 5> ramp{{{0.015F, 0.09F, 0.48F},
                                   {0.015F, 0.26F, 0.78F},
                                   {0.04F, 0.58F, 0.85F},
                                   {0.45F, 0.88F, 0.80F},
                                   {1.00F, 0.95F, 0.55F}}};

/// Point `index` of a sunflower spiral of `count` points, which cover the unit disc in x and z.
Vec in_disc(std::uint32_t index, std::uint32_t count) {
  const float turns = static_cast<float>(index) * std::numbers::phi_v<float>;
  const float angle = 2 * std::numbers::pi_v<float> * turns;
  const float radius = std::sqrt((static_cast<float>(index) + 0.5F) / static_cast<float>(count));
  return {radius * std::cos(angle), 0, radius * std::sin(angle)};
}

/// The map from the disc keeps areas, so these directions cover the upper hemisphere evenly.
Vec in_sky(std::uint32_t index, std::uint32_t count) {
  const Vec disc = in_disc(index, count);
  const float squared = dot(disc, disc);
  return std::sqrt(2 - squared) * disc + Vec{0, 1 - squared, 0};
}

std::vector<Sample> samples_of(const Lighting& lighting) {
  const std::uint32_t count = lighting.samples;
  std::vector<Sample> samples;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec sun = unit(lighting.to_sun + lighting.sun_radius * in_disc(i, count));
    // A Fibonacci lattice covers the pixel evenly for any count, and one sample is in the middle.
    const auto index = static_cast<float>(i);
    const float middle = static_cast<float>(count - 1) / 2;
    const float y = 0.5F + ((index - middle) * std::numbers::phi_v<float>);
    samples.push_back({(index + 0.5F) / static_cast<float>(count),
                       y - std::floor(y),
                       {sun, in_sky(i, 2 * count), in_sky((2 * count) - 1 - i, 2 * count)}});
  }
  return samples;
}

/// Calls `launch` with a range of pixels and its first row. A large picture takes many launches,
/// since a GPU that drives a display ends a long one.
void in_bands(std::size_t width, std::size_t height, std::uint32_t samples, const auto& launch) {
  constexpr std::size_t samples_per_launch = std::size_t{1} << 23U;
  constexpr std::size_t tile = 8;
  const std::size_t band = tile * (1 + (samples_per_launch / (tile * width * samples)));
  for (std::size_t top = 0; top < height; top += band)
    launch(bf::Range{width, std::min(band, height - top)}.in_groups_of(tile, tile), top);
}

}  // namespace

Vec ramp_colour(float shade) {
  const float position = 4 * shade;
  const std::size_t below = std::min<std::size_t>(static_cast<std::size_t>(position), 3);
  return ramp[below] + (position - static_cast<float>(below)) * (ramp[below + 1] - ramp[below]);
}

struct Renderer::State {
  bf::Program program;
  Settings settings;
  bf::Span<const Sample> samples;
  Points ramp;
  bf::Bvh triangles = {};
  Points corners = {};
  Points normals = {};
  bf::Bvh spheres = {};
  Particles particles = {};
};

Renderer::Renderer(bf::Queue& queue, const Lighting& lighting)
    : state_{std::make_unique<State>(
          State{bf::Program{queue.device(), kernels::render, {.includes = {kernels::intersect}}},
                {lighting.samples, lighting.ambient_occlusion ? 3U : 1U, lighting.shadow_reach,
                 lighting.shadow_bias, lighting.particles_cast_shadows ? 1U : 0U},
                bf::to_device(queue, samples_of(lighting)),
                bf::to_device(queue, ramp)})} {}

Renderer::~Renderer() = default;

void Renderer::set_mesh(bf::Queue& queue, const SmoothMesh& mesh) {
  std::vector<std::uint32_t> indices(mesh.corners.size());
  std::iota(indices.begin(), indices.end(), 0U);
  state_->corners = bf::to_device(queue, mesh.corners);
  state_->normals = bf::to_device(queue, mesh.normals);
  state_->triangles.rebuild(queue, state_->corners, bf::to_device(queue, indices));
}

void Renderer::set_particles(bf::Queue& queue, const Particles& particles, float radius) {
  const std::size_t n = particles.size();
  bf::Buffer<bf::Box3f> boxes{queue, n};
  const auto bound_spheres =
      state_->program.kernel<Particles, float, bf::Span<bf::Box3f>, std::size_t>("bound_spheres");
  bound_spheres(queue, n, particles, radius, boxes, n);
  state_->spheres.rebuild(queue, boxes);
  state_->particles = particles;
  state_->settings.radius = radius;
}

std::vector<std::uint32_t> Renderer::seen_particles(bf::Queue& queue, const Camera& camera,
                                                    Size size) const {
  const State& s = *state_;
  const auto mark_seen =
      s.program.kernel<std::uint32_t, std::uint32_t, std::uint32_t, Camera, Settings,
                       bf::Span<const Sample>, bf::Bvh, Particles, bf::Span<std::uint32_t>>(
          "mark_seen");
  bf::Buffer<std::uint32_t> is_seen{queue, s.particles.size()};
  bf::fill(queue, is_seen, 0U);
  in_bands(size[0], size[1], s.settings.samples, [&](const bf::Range& pixels, std::size_t top) {
    mark_seen(queue, pixels, size[0], size[1], top, camera, s.settings, s.samples, s.spheres,
              s.particles, is_seen);
  });
  return bf::to_host(queue, is_seen);
}

void Renderer::set_tank(const bf::Box3f& box, float edge_radius) {
  state_->settings.tank = box;
  state_->settings.edge_radius = edge_radius;
}

void Renderer::draw(bf::Queue& queue, const Camera& camera,
                    const bf::ImageView<bf::u8x4>& image) const {
  const State& s = *state_;
  const auto draw_rows =
      s.program.kernel<bf::ImageView<bf::u8x4>, std::uint32_t, Camera, Settings,
                       bf::Span<const Sample>, bf::Bvh, Points, Points, bf::Bvh, Particles, Points>(
          "draw_rows");
  in_bands(image.width(), image.height(), s.settings.samples,
           [&](const bf::Range& pixels, std::size_t top) {
             draw_rows(queue, pixels, image, top, camera, s.settings, s.samples, s.triangles,
                       s.corners, s.normals, s.spheres, s.particles, s.ramp);
           });
}

formats::Image Renderer::picture(bf::Queue& queue, const Camera& camera, Size size) const {
  const auto [width, height] = size;
  bf::Buffer<bf::u8x4> pixels{queue, std::size_t{width} * height};
  draw(queue, camera, {pixels, width, height});
  return {width, height, bf::to_host(queue, pixels)};
}

}  // namespace render
