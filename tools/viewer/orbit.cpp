#include "orbit.hpp"

#include <algorithm>
#include <cmath>

namespace viewer {

void Orbit::react(const Input& input) {
  constexpr float radians_a_height = 4;
  turn -= radians_a_height * input.drag.x;
  rise = std::clamp(rise + (radians_a_height * input.drag.y), 0.0F, 1.5F);
  distance = std::clamp(distance / input.zoom, 0.2F, 20.0F);
}

render::Camera Orbit::camera() const {
  constexpr float field = 0.45F;
  const float sine = std::sin(turn);
  const float cosine = std::cos(turn);
  const float up = std::sin(rise);
  const float out = std::cos(rise);
  const bf::Point3f forward{-out * sine, -up, -out * cosine};
  const float back = distance * size;
  return {
      {target.x - (back * forward.x), target.y - (back * forward.y), target.z - (back * forward.z)},
      forward,
      {field * cosine, 0, -field * sine},
      {field * up * sine, -field * out, field * up * cosine}};
}

}  // namespace viewer
