// A point is a ghost on each other rank whose box is within reach of it. That takes in every
// neighbour of anything in the box, however thin the boxes between are.

#include "algorithms/distributed/particles/halo.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "algorithms/distributed/particles/partition.hpp"
#include "algorithms/spatial/geometry/items.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t most_in_halo_batch = std::size_t{64} << 20U;

// Covers what a grid's distances may lose to rounding.
constexpr double reach_in_radii = 1 + 0x1p-11;

/// Images are also rounded, by an amount that goes with the domain.
double reach_of(const PartitionSpace& space, double radius) {
  const double rounding = space.real_size == sizeof(float) ? std::numeric_limits<float>::epsilon()
                                                           : std::numeric_limits<double>::epsilon();
  double reach = radius * reach_in_radii;
  for (std::size_t axis = 0; axis < space.dimensions; ++axis) {
    if (!space.periodic.at(axis)) continue;
    for (const double side : {space.domain.low.at(axis), space.domain.high.at(axis)})
      reach += 4 * rounding * std::abs(side);
  }
  return reach;
}

bool has_no_points(const PartitionBox& box) {
  return !std::ranges::equal(box.low, box.high, std::less{});
}

/// Along every axis.
bool are_within(const PartitionSpace& space, const PartitionBox& a, const PartitionBox& b,
                double reach) {
  for (std::size_t axis = 0; axis < space.dimensions; ++axis) {
    const double below = b.low.at(axis) - a.high.at(axis);
    const double above = a.low.at(axis) - b.high.at(axis);
    const double period = space.domain.high.at(axis) - space.domain.low.at(axis);
    const bool meet_around = space.periodic.at(axis) && period + std::min(below, above) <= reach;
    if (std::max(below, above) > reach && !meet_around) return false;
  }
  return true;
}

std::vector<std::uint32_t> partners_of(const PartitionState& partition, double reach) {
  const std::vector<PartitionBox>& regions = partition.bisection.regions;
  const PartitionBox own = partition.clipped_region(partition.own_rank);
  std::vector<std::uint32_t> partners;
  for (std::uint32_t rank = 0; rank < regions.size(); ++rank) {
    if (rank != partition.own_rank && !has_no_points(regions[rank]) &&
        are_within(partition.space, own, partition.clipped_region(rank), reach * reach_in_radii))
      partners.push_back(rank);
  }
  return partners;
}

SendList list_ghosts(const Checks& check, Queue& queue, const PartitionState& partition,
                     const PointNumbers& points, double radius) {
  partition.check_points(check, points);
  if (!is_finite(radius) || radius < 0)
    check.refuse("the radius is ", shown(radius), ", but must be finite and not negative");
  const double reach = reach_of(partition.space, radius);
  const std::vector<std::byte> reach_as_real = partition.as_reals(std::array{reach});
  const Buffer<std::uint32_t> partners = to_device(queue, partners_of(partition, reach));
  SendList list =
      list_sends(check, queue, points.count(), partners.size(), [&](const auto&... lists) {
        partition.launch(queue, "find_ghosts", points, lists...,
                         SpanAccess::region(partners.span()),
                         static_cast<std::uint32_t>(partners.size()), std::span{reach_as_real});
      });
  if (list.first_stray != no_stray) {
    check.refuse("point ", list.first_stray,
                 " is outside this rank's region, and would miss neighbours; migrate it first");
  }
  return list;
}

}  // namespace

std::shared_ptr<HaloPlan> plan_halo(Queue& queue, Collective& collective,
                                    const PartitionState& partition, const PointNumbers& points,
                                    double radius) {
  const Checks name{"mpi::Halo"};
  Call call{name.call(), queue};
  auto plan = std::make_shared<HaloPlan>();
  plan->own = points.count();
  attempt_as(name, collective, [&] {
    const SendList list = in_default_arithmetic(
        [&] { return list_ghosts(Checks{name.call(), queue}, queue, partition, points, radius); });
    plan->sends.take(queue, list, collective.size());
  });
  collective.agree(name.call(), cat(partition.serial, " ", shown(radius)));
  plan->sends.exchange_counts(collective, points.count());
  call.end();
  return plan;
}

HaloCounts counts_of(const HaloPlan& plan) noexcept { return {plan.own, plan.sends.arrivals}; }

void fetch_ghosts(Queue& queue, Collective& collective, const HaloPlan& plan,
                  std::span<const ParticleArray> arrays) {
  const bool extends = !arrays.empty() && arrays.front().with_room;
  const Checks name{extends ? "mpi::Halo::extend" : "mpi::Halo::refresh"};
  Call call{name.call(), queue};
  const Transfer transfer{
      &plan.sends, {{}, plan.own}, plan.own, plan.own + plan.sends.arrivals, most_in_halo_batch};
  std::vector<Named> written;
  for (const Region& array : send_arrays(name, queue, collective, transfer, arrays))
    written.push_back({"an array", array});
  call.end(written);
}

}  // namespace bifold::detail
