#pragma once

#include <vector>

#include "mesh.hpp"
#include "vec.hpp"
#include "view.hpp"

namespace cli {

/// A mesh set up for its picture, so that one camera, one set of lights and one tolerance serve
/// for all: it is turned to be seen from +z with y up, and stands on y = 0 above the origin, with a
/// longest side of 1.
struct Stage {
  std::vector<Vec> corners;         ///< Three for each triangle.
  std::vector<Vec> face_normals;    ///< One for each.
  std::vector<Vec> corner_normals;  ///< Smooth except across creases, and on the face's side.
};

[[nodiscard]] Stage stage_of(const formats::Mesh& mesh, const View& view);

}  // namespace cli
