#include <algorithm>
#include <memory>

#include "orbit.hpp"
#include "renderer.hpp"
#include "viewer_scenes.hpp"

namespace viewer {

Scene mesh(bf::Queue& queue, const render::SmoothMesh& mesh) {
  const auto renderer =
      std::make_shared<render::Renderer>(queue, render::Lighting{.shadow_bias = 0.003F});
  renderer->set_mesh(queue, mesh);
  const float top = std::ranges::max(mesh.corners, {}, &bf::Point3f::y).y;
  const auto orbit = std::make_shared<Orbit>(Orbit{.target = {0, top / 2, 0}});
  return {.draw = [=](bf::Queue& on,
                      const Frame& frame) { renderer->draw(on, orbit->camera(), frame.image); },
          .react = [=](const Input& input) { orbit->react(input); }};
}

}  // namespace viewer
