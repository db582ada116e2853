#pragma once

#include <bifold/queue.hpp>

#include "camera.hpp"
#include "image.hpp"
#include "mesh.hpp"
#include "smooth_mesh.hpp"

namespace render {

/// How the user asks to see a mesh.
struct View {
  Size size = {800, 600};
  bool z_is_up = false;  ///< Otherwise y is.
  int turn = 35;         ///< Degrees from the front, anticlockwise as seen from above.
};

/// Places a mesh so that one camera, one lighting and one tolerance suit every mesh. The result is
/// turned to be seen from +z with y up, stands on y = 0 over the origin, and has a longest side
/// of 1.
[[nodiscard]] SmoothMesh mesh_scene(const formats::Mesh& mesh, const View& view);

/// Draws the mesh on a white floor, under a soft sun and a sky.
[[nodiscard]] formats::Image mesh_picture(bifold::Queue& queue, const formats::Mesh& mesh,
                                          const View& view);

}  // namespace render
