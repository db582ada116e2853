#pragma once

#include <bifold/geometry.hpp>

#include "stage.hpp"
#include "vec.hpp"
#include "view.hpp"

namespace cli {

/// Looks at a stage from the front and a little above, and fills the picture with it.
class Camera {
 public:
  Camera(const Stage& stage, const View& view);

  /// Through a place in the picture, in pixels from its top left corner.
  [[nodiscard]] bifold::Ray3f ray(float x, float y) const {
    return {point_of(eye_), point_of(top_left_ + x * across_ + y * down_)};
  }

 private:
  Vec eye_;
  Vec top_left_;
  Vec across_;
  Vec down_;
};

}  // namespace cli
