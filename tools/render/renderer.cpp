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
  float radius = 0;
  float top_speed = 0;
  bf::Box3f tank = {};
  float edge_radius = 0;
};
// NOLINTEND(misc-use-internal-linkage)

using Points = bf::Span<const Vec>;

namespace {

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

}  // namespace

struct Renderer::State {
  bf::Program program;
  Settings settings;
  bf::Span<const Sample> samples;
  bf::Bvh triangles = {};
  Points corners = {};
  Points normals = {};
  bf::Bvh spheres = {};
  Points positions = {};
  Points velocities = {};
};

Renderer::Renderer(bf::Queue& queue, const Lighting& lighting)
    : state_{std::make_unique<State>(
          State{bf::Program{queue.device(), kernels::render, {.includes = {kernels::intersect}}},
                {lighting.samples, lighting.ambient_occlusion ? 3U : 1U, lighting.shadow_reach,
                 lighting.shadow_bias},
                bf::to_device(queue, samples_of(lighting))})} {}

Renderer::~Renderer() = default;

void Renderer::set_mesh(bf::Queue& queue, const SmoothMesh& mesh) {
  std::vector<std::uint32_t> indices(mesh.corners.size());
  std::iota(indices.begin(), indices.end(), 0U);
  state_->corners = bf::to_device(queue, mesh.corners);
  state_->normals = bf::to_device(queue, mesh.normals);
  state_->triangles.rebuild(queue, state_->corners, bf::to_device(queue, indices));
}

void Renderer::set_particles(bf::Queue& queue, const Particles& particles) {
  const std::size_t n = particles.positions.size();
  bf::Buffer<bf::Box3f> boxes{queue, n};
  const auto bound_spheres =
      state_->program.kernel<Points, float, bf::Span<bf::Box3f>, std::size_t>("bound_spheres");
  bound_spheres(queue, n, particles.positions, particles.radius, boxes, n);
  state_->spheres.rebuild(queue, boxes);
  state_->positions = particles.positions;
  state_->velocities = particles.velocities;
  state_->settings.radius = particles.radius;
  state_->settings.top_speed = particles.top_speed;
}

void Renderer::set_tank(const bf::Box3f& box, float edge_radius) {
  state_->settings.tank = box;
  state_->settings.edge_radius = edge_radius;
}

void Renderer::draw(bf::Queue& queue, const Camera& camera,
                    const bf::ImageView<bf::u8x4>& image) const {
  // A large picture takes many launches, since a GPU that drives a display ends a long one.
  constexpr std::size_t samples_per_launch = std::size_t{1} << 23U;
  constexpr std::size_t tile = 8;
  const State& s = *state_;
  const auto draw_rows =
      s.program.kernel<bf::ImageView<bf::u8x4>, std::uint32_t, Camera, Settings,
                       bf::Span<const Sample>, bf::Bvh, Points, Points, bf::Bvh, Points, Points>(
          "draw_rows");
  const std::size_t tile_row = tile * image.width() * s.settings.samples;
  const std::size_t band = tile * (1 + (samples_per_launch / tile_row));
  for (std::size_t top = 0; top < image.height(); top += band) {
    const bf::Range pixels{image.width(), std::min(band, image.height() - top)};
    draw_rows(queue, pixels.in_groups_of(tile, tile), image, top, camera, s.settings, s.samples,
              s.triangles, s.corners, s.normals, s.spheres, s.positions, s.velocities);
  }
}

formats::Image Renderer::picture(bf::Queue& queue, const Camera& camera, Size size) const {
  const auto [width, height] = size;
  bf::Buffer<bf::u8x4> pixels{queue, std::size_t{width} * height};
  draw(queue, camera, {pixels, width, height});
  return {width, height, bf::to_host(queue, pixels)};
}

}  // namespace render
