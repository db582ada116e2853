#pragma once

// The calls of <bifold/mpi_particles.hpp> with their types erased. They know nothing of MPI itself.

#include <bifold/buffer.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/geometry.hpp>
#include <bifold/queue.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace bifold::detail {

class Collective;
struct PartitionState;
struct MigrationPlan;
struct HaloPlan;

/// Points of any precision, as `stride` numbers each.
struct PointNumbers {
  Region numbers;
  std::uint32_t stride = 3;
  bool is_counted = false;

  template <class Real>
  explicit PointNumbers(const Packed<Real>& packed) noexcept
      : numbers{SpanAccess::region(packed.numbers)},
        stride{packed.stride},
        is_counted{SpanAccess::count(packed.length).count != 0} {}

  [[nodiscard]] std::size_t count() const noexcept { return numbers.count / stride; }
};

/// A box of any precision and dimensions.
struct PartitionBox {
  std::array<double, 3> low = {}, high = {};
};

struct PartitionSpace {
  std::size_t dimensions = 3;
  std::size_t real_size = sizeof(float);
  bool has_domain = false;
  PartitionBox domain = {};
  std::array<bool, 3> periodic = {};
};

/// `earlier` may be null.
BIFOLD_API std::shared_ptr<const PartitionState> partition_space(Queue& queue,
                                                                 Collective& collective,
                                                                 const PartitionSpace& space,
                                                                 const PointNumbers& points,
                                                                 const PartitionState* earlier);
BIFOLD_API PartitionBox region_of(const PartitionState& partition, int rank);
BIFOLD_API void find_owners(Queue& queue, const PartitionState& partition,
                            const PointNumbers& points, const Span<std::int32_t>& owners);

/// An array of particles. If it can grow, `with_room` gives a region of that many elements which
/// starts with the array's.
struct ParticleArray {
  Region elements;
  std::function<Region(std::size_t)> with_room = {};
};

template <Storable T>
ParticleArray growable(Queue& queue, Buffer<T>& buffer) {
  return {SpanAccess::region(buffer.span()), [&queue, &buffer](std::size_t count) {
            if (const std::size_t size = buffer.size(); count > buffer.capacity()) {
              buffer.resize(queue, count + (count / 8));
              buffer.resize(queue, size);
            }
            Region room = SpanAccess::region(buffer.span());
            room.count = count;
            return room;
          }};
}

struct MigrationCounts {
  std::size_t before = 0, departures = 0, arrivals = 0;
  std::size_t most = 0;  ///< That any rank has afterwards.

  [[nodiscard]] std::size_t after() const noexcept { return before - departures + arrivals; }
};

BIFOLD_API std::shared_ptr<const MigrationPlan> plan_migration(Queue& queue, Collective& collective,
                                                               const PartitionState& partition,
                                                               const PointNumbers& points);
BIFOLD_API const MigrationCounts& counts_of(const MigrationPlan& plan) noexcept;

/// An array that cannot grow must hold the greater of the counts before and after.
BIFOLD_API void migrate(Queue& queue, Collective& collective, const MigrationPlan& plan,
                        std::span<const ParticleArray> arrays);

struct HaloCounts {
  std::size_t own = 0, ghosts = 0;
};

BIFOLD_API std::shared_ptr<HaloPlan> plan_halo(Queue& queue, Collective& collective,
                                               const PartitionState& partition,
                                               const PointNumbers& points, double radius);
BIFOLD_API HaloCounts counts_of(const HaloPlan& plan) noexcept;

/// An array that can grow holds the own particles, and any other the ghosts too.
BIFOLD_API void fetch_ghosts(Queue& queue, Collective& collective, const HaloPlan& plan,
                             std::span<const ParticleArray> arrays);

}  // namespace bifold::detail
