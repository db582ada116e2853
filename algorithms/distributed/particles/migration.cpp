// Particles migrate in place: arrivals fill the gaps that departures leave.

#include <bifold/transfer.hpp>

#include <algorithm>

#include "algorithms/distributed/particles/partition.hpp"
#include "algorithms/distributed/particles/sends.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {

struct MigrationPlan {
  Sends sends;
  MigrationCounts counts;
  Span<std::uint32_t> targets;  ///< As in records.kernel.
};

namespace {

// Nearly all the particles may move at once, and must then not be held twice.
constexpr std::size_t most_in_migration_batch = std::size_t{8} << 20U;

Span<u32> targets_of(Queue& queue, const MigrationCounts& counts, const Span<const u32>& gaps,
                     const Span<const u32>& offsets) {
  const Span<u32> targets = drifting_scratch(queue, std::max(counts.departures, counts.arrivals));
  internal_program(queue, RecordsVariant{})
      .kernel<Span<const u32>, Span<const u32>, u32, u32, u32, Span<u32>>("find_targets")(
          queue, targets.size(), gaps, offsets, counts.before, counts.departures, counts.arrivals,
          targets);
  return targets;
}

}  // namespace

std::shared_ptr<const MigrationPlan> plan_migration(Queue& queue, Collective& collective,
                                                    const PartitionState& partition,
                                                    const PointNumbers& points) {
  const Checks name{"mpi::Migration"};
  Call call{name.call(), queue};
  const auto plan = std::make_shared<MigrationPlan>();
  SendList list;
  Span<u32> gaps;
  attempt_as(name, collective, [&] {
    const Checks check{name.call(), queue};
    partition.check_points(check, points);
    list = list_sends(check, queue, points.count(), 1, [&](const auto&... lists) {
      partition.launch(queue, "find_leavers", points, lists...);
    });
    gaps = drifting_scratch(queue, list.order.size());
    bifold::copy(queue, list.order, gaps);
    plan->sends.take(queue, list, collective.size());
  });
  collective.agree(name.call(), cat(partition.serial));

  const std::size_t most = plan->sends.exchange_counts(collective, points.count());
  plan->counts = {points.count(), gaps.size(), plan->sends.arrivals, most};
  attempt_as(name, collective, [&] {
    if (most >= no_stray) name.refuse("a rank would have 2^32 - 1 particles or more");
    plan->targets = targets_of(queue, plan->counts, gaps, list.offsets);
  });
  collective.agree(name.call());
  call.end();
  return plan;
}

const MigrationCounts& counts_of(const MigrationPlan& plan) noexcept { return plan.counts; }

void migrate(Queue& queue, Collective& collective, const MigrationPlan& plan,
             std::span<const ParticleArray> arrays) {
  const Checks name{"mpi::Migration::apply"};
  Call call{name.call(), queue};
  const std::size_t before = plan.counts.before;
  const std::size_t after = plan.counts.after();
  const Transfer transfer{
      &plan.sends, {plan.targets, after}, before, std::max(before, after), most_in_migration_batch};
  std::vector<Named> written;
  for (const Region& array : send_arrays(name, queue, collective, transfer, arrays))
    written.push_back({"an array", slice(array, 0, after)});
  call.end(written);
}

}  // namespace bifold::detail
