#pragma once

#include <bifold/geometry.hpp>
#include <bifold/image_view.hpp>
#include <bifold/queue.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "camera.hpp"
#include "image.hpp"
#include "smooth_mesh.hpp"

namespace render {

/// The defaults are quick enough for a window: one sample, and hard shadows.
struct Lighting {
  /// The camera's rays in each pixel. Each sends one shadow ray towards the sun.
  std::uint32_t samples = 1;

  bifold::Point3f to_sun = {-0.5F, 1, 0.6F};

  /// The radius of the sun's disc, at the end of `to_sun`. Soft shadows need many samples.
  float sun_radius = 0;

  /// Each sample also sends two shadow rays towards the sky.
  bool ambient_occlusion = false;

  /// Outside the tank, shadows on the floor fade out at this distance from the origin.
  float shadow_reach = std::numeric_limits<float>::infinity();

  /// How far a shadow ray starts from its surface, so that the surface does not shade itself.
  float shadow_bias = 0;

  bool particles_cast_shadows = true;
};

/// A fluid's particles are drawn as spheres of this radius, in spacings, so that they just merge.
inline constexpr float particle_radius = 0.62F;

struct Particle {
  bifold::Point3f centre;
  float shade;  ///< Its place on the colour ramp, from 0 to 1. A negative one hides the particle.
};

/// In linear RGB: from dark blue at 0 to yellow at 1.
[[nodiscard]] bifold::Point3f ramp_colour(float shade);

/// A ray caster on the device. Its scene is a white floor at y = 0, with any of a mesh, particles
/// and a tank. render.kernel describes the method.
class Renderer {
 public:
  Renderer(bifold::Queue& queue, const Lighting& lighting);
  ~Renderer();

  void set_mesh(bifold::Queue& queue, const SmoothMesh& mesh);

  /// Call it again whenever the particles have moved. Does not wait.
  void set_particles(bifold::Queue& queue, const bifold::Span<const Particle>& particles,
                     float radius);

  /// For each particle, 1 if a picture of that size could show it, and 0 if others hide it. Waits.
  [[nodiscard]] std::vector<std::uint32_t> seen_particles(bifold::Queue& queue,
                                                          const Camera& camera, Size size) const;

  /// The tank has a grey floor, and its edges are drawn as wires unless their radius is 0.
  void set_tank(const bifold::Box3f& box, float edge_radius);

  /// Writes every pixel, in sRGB. Does not wait.
  void draw(bifold::Queue& queue, const Camera& camera,
            const bifold::ImageView<bifold::u8x4>& image) const;

  /// Draws a new image, and brings it to the host.
  [[nodiscard]] formats::Image picture(bifold::Queue& queue, const Camera& camera, Size size) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace render
