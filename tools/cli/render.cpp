// Each pass takes one place in every pixel and a few directions of light, the same for all pixels.
// So the rays of a call run side by side, and the picture has no noise.

#include "render.hpp"

#include <bifold/bvh.hpp>
#include <bifold/bvh_queries.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include "camera.hpp"
#include "srgb.hpp"
#include "stage.hpp"
#include "vec.hpp"

namespace cli {
namespace {

namespace bf = bifold;

constexpr std::uint32_t passes = 16;
constexpr std::uint32_t band_pixels = 1U << 17U;

constexpr Vec clay{0.93F, 0.44F, 0.18F};
constexpr float sun_power = 0.62F;
constexpr float sky_power = 0.50F;
constexpr float floor_glow = 0.20F;
constexpr float shadow_depth = 0.85F;
constexpr float shadow_reach = 0.8F;
/// Lifts a shadow ray clear of the rounding in its own triangle.
constexpr float clearance = 2e-5F;

struct Light {
  Vec direction;
  float power = 0;
};

using Lights = std::array<Light, 3>;

/// What a ray of the camera sees. Its normals face the camera.
struct Spot {
  Vec place;
  Vec face_normal;
  Vec normal;
  bool on_mesh = false;
  float shadows = 0;  ///< How much of them shows here.
  float lit = 0;      ///< By the lights that reach it.
  float lost = 0;     ///< To those that do not.
};

/// One of `count` points that cover the unit disc evenly, in x and z.
Vec in_disc(std::uint32_t index, std::uint32_t count) {
  const float turns = static_cast<float>(index) * std::numbers::phi_v<float>;
  const float angle = 2 * std::numbers::pi_v<float> * turns;
  const float radius = std::sqrt((static_cast<float>(index) + 0.5F) / static_cast<float>(count));
  return {radius * std::cos(angle), 0, radius * std::sin(angle)};
}

Lights lights_of(std::uint32_t pass) {
  const auto sky = [](std::uint32_t index) -> Light {
    const Vec disc = in_disc(index, 2 * passes);
    // This map keeps areas, so the directions are even over the hemisphere.
    const float squared = dot(disc, disc);
    return {std::sqrt(2 - squared) * disc + Vec{0, 1 - squared, 0}, sky_power};
  };
  const Vec sun = unit(Vec{-0.75F, 1, 0.5F} + 0.2F * in_disc(pass, passes));
  return {{{sun, sun_power}, sky(pass), sky(2 * passes - 1 - pass)}};
}

Spot spot_of(const Stage& stage, const bf::Ray3f& ray, const bf::RayHit& hit) {
  const Vec direction = vec_of(ray.direction);
  if (hit.primitive == bf::no_primitive) {
    if (direction.y >= 0) return {};
    const Vec up{0, 1, 0};
    const Vec place = vec_of(ray.origin) - (ray.origin.y / direction.y) * direction;
    const float fade = std::max(0.0F, 1 - dot(place, place) / (shadow_reach * shadow_reach));
    return {place, up, up, false, fade * fade};
  }
  const auto blend = [&](const std::vector<Vec>& values) {
    const std::size_t i = 3 * std::size_t{hit.primitive};
    return (1 - hit.u - hit.v) * values[i] + hit.u * values[i + 1] + hit.v * values[i + 2];
  };
  const Vec face_normal = stage.face_normals[hit.primitive];
  const float side = dot(face_normal, direction) > 0 ? -1 : 1;
  return {blend(stage.corners), side * face_normal, side * unit(blend(stage.corner_normals)), true,
          1};
}

bool needs_shadow_ray(const Spot& spot, const Light& light) {
  return spot.shadows > 0 && dot(spot.normal, light.direction) > 0;
}

Vec colour_of(const Spot& spot) {
  if (spot.on_mesh) return (spot.lit + floor_glow * (0.6F - 0.4F * spot.normal.y)) * clay;
  // Only the shadows show, so that the floor has no edge.
  const float grey = 1 - shadow_depth * spot.shadows * spot.lost;
  return {grey, grey, grey};
}

class Renderer {
 public:
  Renderer(bf::Queue& queue, const formats::Mesh& mesh, const View& view)
      : queue_{queue}, width_{view.size[0]}, stage_{stage_of(mesh, view)}, camera_{stage_, view} {
    std::vector<bf::Point3f> vertices(stage_.corners.size());
    std::ranges::transform(stage_.corners, vertices.begin(), point_of);
    std::vector<std::uint32_t> indices(vertices.size());
    std::iota(indices.begin(), indices.end(), 0U);
    tree_.rebuild(queue, bf::to_device(queue, vertices), bf::to_device(queue, indices));
  }

  /// Adds to the colours of the rows from `top` on.
  void add_pass(std::uint32_t pass, std::uint32_t top, std::span<Vec> colours) {
    look(pass, top, colours.size());
    for (const Light& light : lights_of(pass)) shine(light);
    for (std::size_t i = 0; i < colours.size(); ++i)
      colours[i] = colours[i] + (1.0F / passes) * colour_of(spots_[i]);
  }

 private:
  void look(std::uint32_t pass, std::uint32_t top, std::size_t pixels) {
    // A lattice, with one place in each sixteenth of the pixel's width and of its height.
    const float dx = (static_cast<float>(pass) + 0.5F) / passes;
    const float dy = (static_cast<float>(pass * 7 % passes) + 0.5F) / passes;
    rays_.clear();
    for (std::uint32_t y = top; rays_.size() < pixels; ++y) {
      for (std::uint32_t x = 0; x < width_; ++x)
        rays_.push_back(camera_.ray(static_cast<float>(x) + dx, static_cast<float>(y) + dy));
    }
    bf::Buffer<bf::RayHit> found{queue_, pixels};
    bf::first_hit(queue_, tree_, bf::to_device(queue_, rays_), found, {.coherent = true});
    const std::vector<bf::RayHit> hits = bf::to_host(queue_, found);
    spots_.clear();
    for (std::size_t i = 0; i < pixels; ++i) spots_.push_back(spot_of(stage_, rays_[i], hits[i]));
  }

  void shine(const Light& light) {
    rays_.clear();
    for (const Spot& spot : spots_) {
      if (needs_shadow_ray(spot, light))
        rays_.push_back(
            {point_of(spot.place + clearance * spot.face_normal), point_of(light.direction)});
    }
    bf::Buffer<std::uint8_t> found{queue_, rays_.size()};
    bf::any_hit(queue_, tree_, bf::to_device(queue_, rays_), found, {.coherent = true});
    const std::vector<std::uint8_t> blocked = bf::to_host(queue_, found);
    auto next = blocked.begin();
    for (Spot& spot : spots_) {
      if (!needs_shadow_ray(spot, light)) continue;
      (*next++ != 0 ? spot.lost : spot.lit) += light.power * dot(spot.normal, light.direction);
    }
  }

  bf::Queue& queue_;
  std::uint32_t width_;
  Stage stage_;
  Camera camera_;
  bf::Bvh tree_;
  std::vector<bf::Ray3f> rays_;
  std::vector<Spot> spots_;
};

}  // namespace

formats::Image render(bf::Queue& queue, const formats::Mesh& mesh, const View& view) {
  const auto [width, height] = view.size;
  Renderer renderer{queue, mesh, view};
  std::vector<bf::u8x4> pixels;
  const std::uint32_t band_rows = std::max(band_pixels / width, 1U);
  for (std::uint32_t top = 0; top < height; top += band_rows) {
    std::vector<Vec> colours(std::size_t{width} * std::min(band_rows, height - top));
    for (std::uint32_t pass = 0; pass < passes; ++pass) renderer.add_pass(pass, top, colours);
    for (const Vec colour : colours) pixels.push_back(to_srgb(colour));
  }
  return {width, height, std::move(pixels)};
}

}  // namespace cli
