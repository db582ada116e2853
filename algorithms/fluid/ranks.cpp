#include "algorithms/fluid/ranks.hpp"

#include <bifold/permute.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/fluid/solver.hpp"

namespace bifold::detail {

double FluidRanks::greatest(double number) {
  for (const std::uint64_t bits : from_each(std::bit_cast<std::uint64_t>(number)))
    number = std::max(number, std::bit_cast<double>(bits));
  return number;
}

std::uint64_t FluidRanks::sum(std::uint64_t number) {
  const std::vector<std::uint64_t> all = from_each(number);
  return std::reduce(all.begin(), all.end());
}

void FluidRanks::together(std::string_view, Queue&, const std::function<void()>& work) { work(); }
void FluidRanks::agree(std::string_view, std::span<const std::byte>) {}
void FluidRanks::agree_on_points(std::string_view, Queue&, const Span<const Point3f>&) {}
std::vector<std::uint64_t> FluidRanks::from_each(std::uint64_t number) { return {number}; }
void FluidRanks::broadcast(std::span<std::byte>) {}
std::vector<std::byte> FluidRanks::gather(std::vector<std::byte> bytes) { return bytes; }
void FluidRanks::minimize(Queue&, const Span<float>&) {}
void FluidRanks::maximize(Queue&, const Span<float>&) {}
void FluidRanks::merge(Queue&, const Region&) {}
void FluidRanks::share_stop(Queue&, const Span<DeviceClock>&) {}
void FluidRanks::refresh_ghosts(Queue&, std::span<const Region>) {}

void FluidRanks::read_totals(Queue& queue, const Accumulator<float>& sums,
                             const Span<float>& totals) {
  sums.read(queue, totals);
}

void FluidRanks::fetch_by_id(Queue& queue, const Region& values,
                             const Span<const std::uint32_t>& ids, const Region& output) {
  detail::gather(queue, {values}, type_of<std::uint32_t>, list_of(ids), {output});
}

Span<const std::uint32_t> FluidRanks::rebuild_grid(Queue& queue, FluidSolver& solver) {
  NeighborGridOptions options = solver.grid_options();
  options.ids = solver.ids;
  solver.grid.rebuild(queue, solver.arrays.positions, solver.model.radius, options);
  return solver.grid.order();
}

}  // namespace bifold::detail
