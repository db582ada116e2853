#pragma once

#include <bifold/geometry.hpp>

#include "camera.hpp"
#include "viewer.hpp"

namespace viewer {

/// A camera that goes round a point, above the floor. Angles are in radians.
struct Orbit {
  bf::Point3f target;
  float size = 1;  ///< Of what it looks at.
  float turn = 0;
  float rise = 0.35F;
  float distance = 3.2F;  ///< In sizes.

  void react(const Input& input);
  [[nodiscard]] render::Camera camera() const;
};

}  // namespace viewer
