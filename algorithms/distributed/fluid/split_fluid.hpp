#pragma once

#include <memory>

#include "algorithms/distributed/collective.hpp"
#include "algorithms/distributed/particles/halo.hpp"
#include "algorithms/fluid/ranks.hpp"
#include "hal/launch/run.hpp"

namespace bifold::detail {

struct FluidPlacesVariant {
  bool operator==(const FluidPlacesVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/distributed/fluid/places.kernel")};
  }
};

[[noreturn]] inline void refuse_unsorted(std::string_view call) {
  refuse_fluid(call, "the last sort has failed; repeat the call that ran it");
}

/// A fluid on two ranks or more. combine.cpp has what the ranks work out together, and
/// redistribute.cpp the particles' way between them.
///
/// Each call agrees before it sends. So one that throws on a rank, wherever it does, takes that
/// rank to the end of `together`, where it meets the others in whichever agreement they have
/// reached.
class SplitFluid final : public FluidRanks {
 public:
  explicit SplitFluid(Collective& collective)
      : FluidRanks{collective.rank(), collective.size()},
        collective_{collective.shared_from_this()} {}

  void together(std::string_view call, Queue& queue, const std::function<void()>& work) override;
  void agree(std::string_view call, std::span<const std::byte> terms) override;
  void agree_on_points(std::string_view call, Queue& queue,
                       const Span<const Point3f>& points) override;
  std::vector<std::uint64_t> from_each(std::uint64_t number) override;
  void broadcast(std::span<std::byte> bytes) override;
  std::vector<std::byte> gather(std::vector<std::byte> bytes) override;
  void minimize(Queue& queue, const Span<float>& numbers) override;
  void maximize(Queue& queue, const Span<float>& numbers) override;
  void merge(Queue& queue, const Region& words) override;
  void read_totals(Queue& queue, const Accumulator<float>& sums,
                   const Span<float>& totals) override;
  void share_stop(Queue& queue, const Span<DeviceClock>& clock) override;
  void fetch_by_id(Queue& queue, const Region& values, const Span<const std::uint32_t>& ids,
                   const Region& output) override;
  Span<const std::uint32_t> rebuild_grid(Queue& queue, FluidSolver& solver) override;
  void refresh_ghosts(Queue& queue, std::span<const Region> arrays) override;

 private:
  /// Agrees on being at that point of the public call, and returns the network.
  Network& meet(std::string_view point, std::size_t size = 0);

  void take_extremes(Queue& queue, const Span<float>& numbers, bool least);
  std::shared_ptr<const MigrationPlan> rebalance(Queue& queue, const FluidSolver& solver);
  void migrate_particles(Queue& queue, FluidSolver& solver);

  std::shared_ptr<Collective> collective_;
  std::string_view call_;  // the public call that is under way
  std::shared_ptr<const PartitionState> partition_;
  std::size_t most_when_balanced_ = 0;
  std::shared_ptr<const HaloPlan> halo_;  // null during a sort, and after one that has failed
};

}  // namespace bifold::detail
