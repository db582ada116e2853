// For two ranks.
#include <bifold/mpi_fluid.hpp>
#include <bifold/mpi_particles.hpp>
#include <bifold/shapes.hpp>

#include <algorithm>
#include <array>
#include <iostream>

#include "compat.hpp"

namespace compat {
namespace {

namespace mpi = bf::mpi;

void use_exact_sums(bf::Queue& queue, const mpi::Communicator& world) {
  const bf::Buffer<float> terms = buffer_of<float>(queue, {world.rank() == 0 ? 1e30F : -1e30F, 1});
  bf::Buffer<float> total{queue, 1};
  mpi::exact_sum(queue, world, terms, total);
  expect(holds(queue, total, {2}) && mpi::exact_sum(queue, world, terms) == 2);
}

/// The first rank starts with all of four points on a line.
void use_particles(bf::Queue& queue, const mpi::Communicator& world) {
  const bool is_first = world.rank() == 0;
  auto points = buffer_of<bf::Point3f>(queue, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}});
  auto ids = buffer_of<u32>(queue, {0, 1, 2, 3});
  points.resize(queue, is_first ? 4 : 0);
  ids.resize(queue, points.size());

  mpi::Partition partition{queue, world, points,
                           mpi::PartitionOptions{.domain = {}, .periodic = {}}};
  partition.rebalance(queue, points);
  const bf::Box3f region = partition.region(world.rank());
  const u64 sent_before = world.bytes_sent();
  const mpi::Migration migration{queue, partition, points};
  expect((is_first ? migration.departures() : migration.arrivals()) == 2);
  migration.apply(queue, points, ids);
  expect(migration.size() == 2 && migration.largest_size() == 2);
  expect(!is_first || world.bytes_sent() > sent_before);
  const float x = first_of(queue, points).x;
  expect(region.low.x <= x && x < region.high.x);
  bf::Buffer<std::int32_t> owners{queue, 2};
  partition.owners(queue, points, owners);
  expect(holds(queue, owners, {world.rank(), world.rank()}));

  const mpi::Halo halo{queue, partition, points, 5};
  halo.extend(queue, points, ids);
  const std::vector<u32> all = bf::to_host(queue, ids);
  expect(halo.own() == 2 && halo.ghosts() == 2);
  expect(std::ranges::is_permutation(all, std::array<u32, 4>{0, 1, 2, 3}));
  bf::fill(queue, ids.subspan(2), 9U);
  halo.refresh(queue, ids);
  expect(holds(queue, ids, all));
}

void use_split_fluid(bf::Queue& queue, const mpi::Communicator& world) {
  const bf::FluidOptions options{.box = bf::Box3f{{0, 0, 0}, {1, 0.5, 0.25}}};
  const std::array blocks{bf::WaterBlock{.box = {{0, 0, 0}, {1, 0.125, 0.25}}}};
  const bf::WaterParticles part =
      bf::fill_water(queue, blocks, 0.0625F, options,
                     {.part = static_cast<std::size_t>(world.rank()), .parts = 2});
  mpi::Fluid fluid{queue, world, part.start(), 0.0625F, options};
  fluid.step(queue);
  fluid.save(queue, "ranks.bifold");
  expect(fluid.total_size() == 128 && fluid.size() < 128);
  const bf::Fluid loaded = mpi::Fluid::load(queue, world, "ranks.bifold");
  expect(loaded.digest(queue) == fluid.digest(queue));

  bf::Buffer<u32> places{queue, fluid.size()};
  bf::Buffer<u32> in_grid{queue, fluid.grid().size()};
  fluid.grid_places(queue, places);
  fluid.in_grid_order(queue, fluid.arrays().ids, in_grid);
  expect(holds(queue, in_grid.subspan(first_of(queue, places), 1),
               {first_of(queue, fluid.arrays().ids)}));
}

[[maybe_unused]] void use_other_forms(bf::Queue& queue, const mpi::Communicator& world,
                                      bf::Accumulator<double>& cells,
                                      bf::Buffer<bf::Point2d>& points) {
  mpi::all_reduce(queue, world, cells);
  const mpi::BasicPartition<bf::Point2d> partition{
      queue, world, points, mpi::BasicPartitionOptions<bf::Point2d>{bf::Box2d{}, {true, false}}};
  mpi::Migration{queue, partition, points}.apply(queue, points);
  mpi::inclusive_scan(queue, world, points, points);
}

}  // namespace
}  // namespace compat

int main() try {
  MPI_Init(nullptr, nullptr);
  const bifold::mpi::Communicator world{MPI_COMM_WORLD};
  compat::expect(world.size() == 2);
  bifold::Queue queue{world.choose_device()};
  world.together([&] {
    compat::use_exact_sums(queue, world);
    compat::use_particles(queue, world);
    compat::use_split_fluid(queue, world);
  });
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cout << "FAILED: " << error.what() << '\n';
  return 1;
}
