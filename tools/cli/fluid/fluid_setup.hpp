#pragma once

#include <bifold/queue.hpp>

#include "fluid.hpp"
#include "fluid_scenes.hpp"
#include "obstacle.hpp"

namespace cli {

enum class SceneKind { dam_break, tank, cloud };

/// A request's scene, with the defaults filled in.
struct FluidSetup {
  SceneKind kind{};
  scenes::FluidScene scene;
  scenes::Obstacle obstacle;  ///< In its place, or with no triangles.
  double end_time = 0;        ///< Unless the request counts steps.

  [[nodiscard]] bool has_obstacle() const { return !obstacle.triangles.empty(); }
};

/// Needs no device. Throws if the obstacle cannot be read.
[[nodiscard]] FluidSetup setup_of(const FluidRequest& request);

/// First moves the scene's particles out of the obstacle's way.
[[nodiscard]] bifold::Fluid start_fluid(bifold::Queue& queue, FluidSetup& setup,
                                        bifold::Arithmetic arithmetic);

}  // namespace cli
