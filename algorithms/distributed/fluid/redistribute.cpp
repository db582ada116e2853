// The stage `sort` across ranks: rebalance if need be, migrate, fetch the ghosts, and build the
// grid. The grid meets a particle's neighbours in an order that does not depend on which other
// points it holds, so each sum has the bits that it has on one device.

#include <bifold/scan.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>

#include "algorithms/distributed/fluid/split_fluid.hpp"
#include "algorithms/fluid/solver.hpp"
#include "hal/launch/typed_launch.hpp"

namespace bifold::detail {
namespace {

// The ranks are rebalanced once the fullest has grown by this part since the last time.
constexpr std::size_t imbalance_divisor = 25;

PointNumbers positions_of(const FluidSolver& solver) {
  return PointNumbers{GridAccess::packed(PointSpan{solver.arrays.positions})};
}

PartitionSpace space_of(const NeighborGridOptions& options) {
  const auto [low, high] = options.domain.value_or(Box3f{});
  return {3,
          sizeof(float),
          options.domain.has_value(),
          {{low.x, low.y, low.z}, {high.x, high.y, high.z}},
          options.periodic};
}

OwnRegion own_region(const PartitionBox& box, const NeighborGridOptions& options) {
  const auto point = [](const std::array<double, 3>& p) {
    return Point3f{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
  };
  const auto [low, high] = options.domain.value_or(Box3f{});
  const auto [x, y, z] = options.periodic;
  return {{point(box.low), point(box.high)},
          low,
          {x ? high.x - low.x : 0, y ? high.y - low.y : 0, z ? high.z - low.z : 0}};
}

std::vector<ParticleArray> as_arrays(std::span<const Region> regions) {
  std::vector<ParticleArray> arrays;
  for (const Region& region : regions) arrays.push_back({region});
  return arrays;
}

// The grid is for the solver's capacity, so that its memory does not change from step to step.
void build_with_ghosts(Queue& queue, FluidSolver& solver) {
  const Span<u32> count = scratch_span<u32>(queue, 1);
  bifold::fill(queue, count, static_cast<u32>(solver.size() + solver.ghost_count()));
  NeighborGridOptions options = solver.grid_options();
  options.ids = FluidSolver::first_of(solver.ids, solver.capacity());
  const CountedSpan<Point3f> points{
      FluidSolver::first_of(solver.arrays.positions, solver.capacity()), count};
  solver.grid.rebuild(queue, points, solver.model.radius, options);
}

/// The new order of a rank's own particles, and the solver's places and indices once they are in
/// it.
struct GridOrder {
  Span<const u32> own, places, indices;
};

/// Also renumbers the halo's list.
GridOrder order_own(Queue& queue, const FluidSolver& solver, HaloPlan& halo) {
  using Words = Span<u32>;
  using Order = Span<const u32>;
  const InternalProgram& program = internal_program(queue, FluidPlacesVariant{});
  const std::size_t own = solver.size();
  const std::size_t all = own + solver.ghost_count();
  const auto words = [&](std::size_t count) {
    return scratch_span<u32>(queue, solver.capacity()).subspan(0, count);
  };
  const Words indices = words(all);
  const Words places = words(all);
  const Words own_order = words(own);
  const Words renumbering = words(own);
  const Order order = solver.grid.order();
  program.kernel<Order, u32, u32, Words>("mark_own")(queue, all, order, own, all, indices);
  bifold::exclusive_scan(queue, indices, indices);
  program.kernel<Order, u32, u32, Words, Words, Words, Words>("number_places")(
      queue, all, order, own, all, indices, places, own_order, renumbering);
  const Words& sent = halo.sends.order;
  program.kernel<Order, u32, Words>("renumber")(queue, sent.size(), renumbering, sent.size(), sent);
  return {own_order, places, indices};
}

/// If the arrays move, the grid's storage is for a size that will not come back.
void make_room(Queue& queue, FluidSolver& solver, std::size_t count) {
  if (!solver.suits(count)) solver.grid = {};
  solver.reserve(queue, count);
}

}  // namespace

std::shared_ptr<const MigrationPlan> SplitFluid::rebalance(Queue& queue,
                                                           const FluidSolver& solver) {
  const NeighborGridOptions options = solver.grid_options();
  partition_ = partition_space(queue, *collective_, space_of(options), positions_of(solver),
                               partition_.get());
  set_region(own_region(region_of(*partition_, static_cast<int>(rank())), options));
  auto plan = plan_migration(queue, *collective_, *partition_, positions_of(solver));
  most_when_balanced_ = counts_of(*plan).most;
  return plan;
}

void SplitFluid::migrate_particles(Queue& queue, FluidSolver& solver) {
  std::shared_ptr<const MigrationPlan> plan;
  if (partition_) plan = plan_migration(queue, *collective_, *partition_, positions_of(solver));
  if (!plan ||
      counts_of(*plan).most > most_when_balanced_ + (most_when_balanced_ / imbalance_divisor) + 1) {
    plan.reset();
    plan = rebalance(queue, solver);
  }
  const MigrationCounts& counts = counts_of(*plan);
  const std::size_t room = std::max(counts.before, counts.after());
  // There will be about as many ghosts as last time.
  make_room(queue, solver, std::max(room, counts.after() + solver.ghost_count()));
  migrate(queue, *collective_, *plan, as_arrays(solver.carried(room)));
  solver.resize(counts.after(), 0);
}

Span<const std::uint32_t> SplitFluid::rebuild_grid(Queue& queue, FluidSolver& solver) {
  halo_.reset();
  solver.places = solver.indices = {};
  migrate_particles(queue, solver);

  const std::shared_ptr<HaloPlan> halo =
      plan_halo(queue, *collective_, *partition_, positions_of(solver), solver.model.radius);
  const std::size_t ghosts = counts_of(*halo).ghosts;
  make_room(queue, solver, solver.size() + ghosts);
  solver.resize(solver.size(), ghosts);
  std::vector<Region> shared = solver.shared_with_ghosts();
  shared.push_back(SpanAccess::region(solver.with_ghosts(solver.ids)));
  fetch_ghosts(queue, *collective_, *halo, as_arrays(shared));

  build_with_ghosts(queue, solver);
  const GridOrder order = order_own(queue, solver, *halo);
  solver.provide_words(queue);
  // Nothing later in a step takes memory, so all ranks get through the sort or none does.
  meet("sorted");
  solver.places = order.places;
  solver.indices = order.indices;
  halo_ = halo;
  return order.own;
}

void SplitFluid::refresh_ghosts(Queue& queue, std::span<const Region> arrays) {
  if (!halo_) refuse_unsorted(call_);
  fetch_ghosts(queue, *collective_, *halo_, as_arrays(arrays));
}

}  // namespace bifold::detail
