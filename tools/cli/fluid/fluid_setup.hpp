#pragma once

#include <bifold/queue.hpp>

#include <vector>

#include "case.hpp"
#include "fluid.hpp"
#include "fluid_scenes.hpp"
#include "fluid_summary.hpp"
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
[[nodiscard]] cases::Case scene_as_case(bifold::Queue& queue, FluidSetup& setup);

/// All ranks call it.
[[nodiscard]] Findings findings_of(bifold::Queue& queue, const bifold::Fluid& fluid,
                                   const FluidSetup& setup);

/// The whole array in the order of the ids on the first rank, and nothing on the others.
template <class T>
[[nodiscard]] std::vector<T> gathered(bifold::Queue& queue, const bifold::Fluid& fluid,
                                      const bifold::Span<T>& array) {
  std::vector<T> whole;
  fluid.download_by_id(queue, array,
                       [&](auto piece) { whole.insert(whole.end(), piece.begin(), piece.end()); });
  return whole;
}

}  // namespace cli
