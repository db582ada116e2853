// A new fluid, from particles on the host.

#include <bifold/fluid.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/fluid/state.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

void upload_start(Queue& queue, FluidSolver& solver, const FluidStart& start,
                  std::size_t first_id) {
  std::vector<std::uint32_t> ids(solver.size());
  std::iota(ids.begin(), ids.end(), static_cast<std::uint32_t>(first_id));
  bifold::upload(queue, ids, solver.ids);
  bifold::upload(queue, start.positions, solver.arrays.positions);
  if (!start.velocities.empty()) bifold::upload(queue, start.velocities, solver.arrays.velocities);
  std::vector<float> densities(solver.size(), solver.model.rest_density);
  std::ranges::transform(start.pressures, densities.begin(),
                         [&](float pressure) { return density_at(solver.model, pressure); });
  bifold::upload(queue, densities, solver.arrays.densities);
}

std::unique_ptr<FluidState> started(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                    const FluidStart& start, float spacing, FluidOptions options) {
  check_fluid_options("Fluid", spacing, options);
  agree_on_options("Fluid", *ranks, spacing, options);
  const std::size_t n = start.positions.size();
  const std::vector<std::uint64_t> counts = ranks->from_each(n);
  if (const std::size_t total = std::reduce(counts.begin(), counts.end()); total >= particle_limit)
    refuse_fluid("Fluid", "there are ", total, " particles, but a fluid takes fewer than 2^30");
  check_fluid_start(start, spacing, options);

  const double head = ranks->greatest(greatest_head(start, options));
  const bool follows_bodies = !options.sound_speed;
  if (!options.sound_speed) {
    const double lowest = -ranks->greatest(-least_potential(start.positions, options.gravity));
    options.sound_speed = default_sound_speed(head, lowest, spacing, options);
  }
  check_within_sound(start, model_of(spacing, options));

  Call call{"Fluid", queue};
  auto state = std::make_unique<FluidState>(FluidState{{queue, ranks, spacing, options, n, {}}});
  const std::span before = std::span{counts}.first(ranks->rank());
  upload_start(queue, state->solver, start, std::reduce(before.begin(), before.end()));
  if (follows_bodies) state->head = head;
  // The walls need the bounds on their pressure, which the first `interact` finds.
  using enum FluidStage;
  for (const FluidStage stage : {gravity, box, sort, interact, gravity, box, interact}) {
    if (stage == gravity) state->solver.start_loads(queue);
    state->solver.run(queue, stage);
  }
  state->end(call);
  return state;
}

}  // namespace

std::unique_ptr<FluidState> started_fluid(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                          const FluidStart& start, float spacing,
                                          const FluidOptions& options) {
  return in_default_arithmetic([&] { return started(queue, ranks, start, spacing, options); });
}

}  // namespace detail

Fluid::Fluid(Queue& queue, const FluidStart& start, float spacing, const FluidOptions& options)
    : state_{detail::started_fluid(queue, std::make_shared<detail::FluidRanks>(), start, spacing,
                                   options)} {}

}  // namespace bifold
