#pragma once

#include <bifold/queue.hpp>

#include "fluid_setup.hpp"
#include "image.hpp"
#include "renderer.hpp"
#include "snapshot.hpp"

namespace cli {

/// Draws the particles as spheres coloured by speed, with the box and the obstacle. The camera and
/// the colours depend on the setup alone, so the pictures of a run make a film.
class FluidPictures {
 public:
  FluidPictures(bifold::Queue& queue, const FluidSetup& setup, render::Size size);

  [[nodiscard]] formats::Image draw(bifold::Queue& queue, const Snapshot& snapshot);

 private:
  render::Size size_;
  render::Camera camera_;
  float radius_;
  float top_speed_;
  float cutaway_z_;  ///< Particles from here towards the camera are not drawn.
  render::Renderer renderer_;
};

}  // namespace cli
