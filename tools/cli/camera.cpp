#include "camera.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace cli {
namespace {

constexpr float eye_distance = 3.5F;
constexpr float share_filled = 0.8F;

struct Interval {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void include(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] float middle() const { return std::midpoint(low, high); }
  [[nodiscard]] float length() const { return high - low; }
};

}  // namespace

Camera::Camera(const Stage& stage, const View& view) {
  const Vec forward = unit({0, -0.4F, -1});
  const Vec right{1, 0, 0};
  const Vec down = cross(forward, right);
  Interval heights;
  for (const Vec corner : stage.corners) heights.include(corner.y);
  eye_ = Vec{0, heights.middle(), 0} - eye_distance * forward;

  Interval columns;
  Interval rows;
  for (const Vec corner : stage.corners) {
    const Vec sight = corner - eye_;
    columns.include(dot(sight, right) / dot(sight, forward));
    rows.include(dot(sight, down) / dot(sight, forward));
  }
  const auto width = static_cast<float>(view.size[0]);
  const auto height = static_cast<float>(view.size[1]);
  const float pixel = std::max(columns.length() / width, rows.length() / height) / share_filled;
  across_ = pixel * right;
  down_ = pixel * down;
  top_left_ = forward + (columns.middle() - pixel * width / 2) * right +
              (rows.middle() - pixel * height / 2) * down;
}

}  // namespace cli
