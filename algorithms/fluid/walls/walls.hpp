#pragma once

// The fluid's bodies on the device, and the loads on them and on the box.

#include <bifold/buffer.hpp>
#include <bifold/bvh.hpp>
#include <bifold/exact_sum.hpp>

#include <cstdint>
#include <optional>

#include "algorithms/fluid/floating/floating_bodies.hpp"
#include "algorithms/fluid/motion/moving_mesh.hpp"
#include "algorithms/fluid/walls/body_set.hpp"

namespace bifold::detail {

/// The box is wall 0, and the bodies follow.
class FluidWalls {
 public:
  /// With no loads. Prescribed bodies start where they are at the clock's time.
  FluidWalls(Queue& queue, const FluidModel& model, const Span<DeviceClock>& clock, BodySet set,
             const std::optional<Box3f>& box);

  [[nodiscard]] std::size_t count() const noexcept { return solids.size(); }

  /// Follows the clock's last step, under `earlier_loads`. `frame` is empty unless the tank moves.
  void move(Queue& queue, const FluidModel& model, const Span<DeviceClock>& clock, const Box3f& box,
            const Span<TankFrame>& frame);

  /// `bodies`, with the states that they have come to. Waits.
  [[nodiscard]] BodySet bodies_now(Queue& queue) const;

  BodySet bodies;
  Bvh tree;
  Buffer<std::uint32_t> wall_of;  ///< Each of the tree's triangles.
  Buffer<Solid> solids;
  Accumulator<float> latest_loads;  ///< What the walls' stages have added since `gravity`.
  Buffer<float> earlier_loads;      ///< What they added in the step before.

 private:
  std::optional<MovingMesh> moving_;
  std::optional<FloatingBodies> floating_;
};

}  // namespace bifold::detail
