#include "algorithms/fluid/walls/walls.hpp"

#include <bifold/transfer.hpp>

#include <utility>

namespace bifold::detail {

FluidWalls::FluidWalls(Queue& queue, const FluidModel& model, const Span<DeviceClock>& clock,
                       BodySet set, const std::optional<Box3f>& box)
    : bodies{std::move(set)},
      latest_loads{queue, load_cells * (bodies.ends.size() + 1)},
      earlier_loads{queue, latest_loads.size()} {
  bifold::fill(queue, earlier_loads, 0.0F);
  std::vector<Solid> all{solid_at(middle_of(box.value_or(Box3f{})))};
  all.insert(all.end(), bodies.solids.begin(), bodies.solids.end());
  solids = to_device(queue, all);

  PeriodicMesh mesh;
  for (std::uint32_t wall = 0, first = 0; const std::uint32_t end : bodies.ends) {
    ++wall;
    mesh.add(model, wall, all[wall].kind != SolidKind::at_rest, bodies.vertices,
             std::span{bodies.triangles}.subspan(first, end - first));
    first = end;
  }
  wall_of = to_device(queue, mesh.wall_of);
  if (bodies.has(SolidKind::floating)) floating_.emplace(queue, bodies.rigid, bodies.feelers);
  if (bodies.moves()) {
    moving_.emplace(queue, mesh, bodies.motions).update(queue, model, clock, solids, tree);
  } else if (!mesh.triangles.empty()) {
    tree = Bvh{queue, to_device(queue, mesh.positions_at_rest()), to_device(queue, mesh.triangles)};
  }
}

void FluidWalls::move(Queue& queue, const FluidModel& model, const Span<DeviceClock>& clock,
                      const Box3f& box, const Span<TankFrame>& frame) {
  if (floating_)
    floating_->step(queue, model, clock, {tree, wall_of, box, earlier_loads, frame}, solids);
  if (moving_) moving_->update(queue, model, clock, solids, tree);
}

BodySet FluidWalls::bodies_now(Queue& queue) const {
  BodySet now = bodies;
  now.solids = to_host(queue, solids.subspan(1));
  if (floating_) now.feelers = to_host(queue, floating_->feelers);
  return now;
}

}  // namespace bifold::detail
