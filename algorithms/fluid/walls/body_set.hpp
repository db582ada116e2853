#pragma once

#include <bifold/fluid_bodies.hpp>
#include <bifold/fluid_options.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "algorithms/fluid/floating/feelers.hpp"
#include "algorithms/fluid/floating/rigid_body.hpp"
#include "algorithms/fluid/mesh/edges.hpp"
#include "algorithms/fluid/motion/course.hpp"
#include "algorithms/fluid/walls/solid.hpp"

namespace bifold::detail {

/// A fluid's bodies on the host, as they were set or loaded.
struct BodySet {
  [[nodiscard]] bool has(SolidKind kind) const;
  [[nodiscard]] bool moves() const {
    return has(SolidKind::prescribed) || has(SolidKind::floating);
  }

  /// In the order in which a file has them, each with its name. None has padding.
  template <class Set, class Visit>
  static void for_each_list(Set& set, const Visit& visit) {
    visit("vertices", set.vertices);
    visit("triangles", set.triangles);
    visit("the bodies' ends", set.ends);
    visit("the bodies' states", set.solids);
    visit("the bodies' masses", set.rigid);
    visit("the feelers", set.feelers);
    Courses::for_each_list(set.motions, visit);
  }

  std::vector<Point3f> vertices;
  std::vector<FluidTriangle> triangles;

  // For each body.
  std::vector<std::uint32_t> ends;  ///< Of its triangles.
  std::vector<Solid> solids;
  std::vector<RigidBody> rigid;
  Courses motions;

  std::vector<Feeler> feelers;  ///< None unless a body floats.
};

/// Throws InvalidArgument for whatever `Fluid::set_bodies` refuses.
BodySet joined_bodies(std::string_view call, std::span<const FluidBody> bodies, float spacing,
                      const FluidOptions& options);

/// Throws InvalidArgument unless a fluid could have had them.
void check_bodies(std::string_view call, const BodySet& set);

/// The default sound speed that allows for the bodies too: for a fall to the lowest of them, for
/// their own falls, and for their motions. `head` is the particles'.
float sound_speed_among(std::span<const FluidBody> bodies, const BodySet& set, double head,
                        float spacing, const FluidOptions& options);

}  // namespace bifold::detail
