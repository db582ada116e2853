#pragma once

#include <bifold/fluid.hpp>
#include <bifold/image_view.hpp>
#include <bifold/program.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "case.hpp"
#include "image.hpp"
#include "renderer.hpp"

namespace cases {

/// paint.kernel has the same struct. The renderer's scene has y up, and the tank's floor at 0.
struct Paint {
  bf::Point3f origin, right, up, front;  ///< The scene's, in the tank.
  bf::Point3f cut_normal;                ///< Particles beyond this plane of the scene are hidden.
  float cut_offset;
  Field field;
  float low, high;
};

/// Draws a case's particles as spheres coloured by a field, with the bodies and the tank at their
/// poses, above a legend. Nothing in it depends on the state, so the pictures of a run make a film.
class FluidPicture {
 public:
  /// `setup` must outlive it.
  FluidPicture(bf::Queue& queue, const Case& setup, const bf::Fluid& fluid);

  /// In the scene: all the room that the tank may take as it moves.
  [[nodiscard]] const bf::Box3f& room() const { return room_; }

  /// Quickly, for a window. The fluid must be on this one device.
  void draw(bf::Queue& queue, const bf::Fluid& fluid, const render::Camera& camera,
            const bf::ImageView<bf::u8x4>& image);

  /// Finely, as the case's look says. All ranks call it, and the first gets the picture. That rank
  /// takes the particles piece by piece, and keeps only those that show.
  [[nodiscard]] std::optional<formats::Image> photograph(bf::Queue& queue, const bf::Fluid& fluid,
                                                         bool is_first_rank);

 private:
  [[nodiscard]] bf::Buffer<render::Particle> particles_of(bf::Queue& queue,
                                                          const bf::Fluid& fluid) const;

  /// Moves the bodies, and gives the camera as the tank sees it.
  [[nodiscard]] render::Camera pose(bf::Queue& queue, render::Renderer& renderer,
                                    const std::vector<bf::FluidPose>& poses,
                                    render::Camera camera) const;

  const Case* setup_;
  Paint paint_;
  bf::Box3f tank_, room_;
  bf::Point3f view_from_;
  bf::Program program_;
  std::vector<render::SmoothMesh> meshes_;
  std::optional<render::Renderer> renderer_;
};

}  // namespace cases
