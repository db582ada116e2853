#include "algorithms/distributed/particles/partition.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "algorithms/spatial/geometry/items.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t points_on_a_rank_limit = std::size_t{1} << 30U;

// The cuts are those of this many samples for each rank, which balances the ranks within about 1%.
constexpr std::size_t samples_for_a_rank = 16'384;

void check_space(const Checks& check, const PartitionSpace& space) {
  for (std::size_t axis = 0; axis < space.dimensions; ++axis) {
    if (!space.periodic.at(axis)) continue;
    const std::string_view name = std::string_view{"xyz"}.substr(axis, 1);
    if (!space.has_domain)
      check.refuse(name, " is periodic, but there is no domain to repeat; give one");
    const double low = space.domain.low.at(axis);
    const double high = space.domain.high.at(axis);
    const double period = space.real_size == sizeof(float)
                              ? static_cast<float>(high) - static_cast<float>(low)
                              : high - low;
    if (!is_finite(period) || period <= 0) {
      check.refuse("the domain's ", name, " goes from ", shown(low), " to ", shown(high),
                   ", but a period must be finite and above 0");
    }
  }
}

/// Empty along the axes that do not repeat.
PartitionBox periodic_domain(const PartitionSpace& space) {
  PartitionBox box = space.domain;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!space.periodic.at(axis)) box.low.at(axis) = box.high.at(axis) = 0;
  }
  return box;
}

Buffer<std::byte> table_of(Queue& queue, const PartitionState& partition) {
  std::vector<double> numbers;
  const auto add_row = [&](const PartitionBox& box, const Cut& cut) {
    numbers.insert(numbers.end(), box.low.begin(), box.low.end());
    numbers.insert(numbers.end(), box.high.begin(), box.high.end());
    numbers.insert(numbers.end(), {cut.at, static_cast<double>(cut.axis)});
  };
  add_row(periodic_domain(partition.space), {});
  for (std::size_t rank = 0; rank < partition.bisection.cuts.size(); ++rank)
    add_row(partition.clipped_region(rank), partition.bisection.cuts[rank]);
  return to_device(queue, partition.as_reals(numbers));
}

/// One of every `step` points, if it is finite. Waits.
template <class Real>
std::vector<SamplePoint> samples_of(Queue& queue, const PartitionState& partition,
                                    const PointNumbers& points, std::size_t step) {
  const std::size_t dimensions = partition.space.dimensions;
  const std::size_t count = (points.count() + step - 1) / step;
  Buffer<Real> taken{queue, count * dimensions};
  run(queue, partition.kernel(queue, "sample_points"), count, points.numbers, points.stride,
      static_cast<std::uint32_t>(points.count()), SpanAccess::region(partition.table.span()),
      static_cast<std::uint32_t>(step), SpanAccess::region(taken.span()));
  const std::vector<Real> numbers = to_host(queue, taken);
  std::vector<SamplePoint> samples;
  for (std::size_t at = 0; at < numbers.size(); at += dimensions) {
    if (is_finite(numbers[at]))
      std::ranges::copy(std::span{numbers}.subspan(at, dimensions), samples.emplace_back().begin());
  }
  return samples;
}

std::string terms_of(const PartitionSpace& space) {
  const auto [low, high] = periodic_domain(space);
  std::string terms = cat(space.dimensions, " ", space.real_size);
  for (std::size_t axis = 0; axis < 3; ++axis)
    terms += cat(" ", shown(low.at(axis)), " ", shown(high.at(axis)));
  return terms;
}

std::shared_ptr<const PartitionState> cut_space(Queue& queue, Collective& collective,
                                                const PartitionSpace& space,
                                                const PointNumbers& points,
                                                const PartitionState* earlier) {
  const Checks name{earlier != nullptr ? "mpi::Partition::rebalance" : "mpi::Partition"};
  Call call{name.call(), queue};
  const auto made = std::make_shared<PartitionState>();
  made->space = space;
  made->own_rank = collective.rank();
  attempt_as(name, collective, [&] {
    const Checks check{name.call(), queue};
    check_space(check, space);
    made->check_points(check, points);
    made->table = table_of(queue, *made);
  });
  collective.agree(name.call(),
                   cat(terms_of(space), " ", earlier != nullptr ? earlier->serial : 0));

  std::array<std::uint64_t, 1> total{points.count()};
  collective.network().sum(total);
  const std::size_t step = (total[0] / (samples_for_a_rank * collective.size())) + 1;
  std::vector<SamplePoint> samples;
  attempt_as(name, collective, [&] {
    samples = space.real_size == sizeof(float) ? samples_of<float>(queue, *made, points, step)
                                               : samples_of<double>(queue, *made, points, step);
  });
  made->bisection = bisect(collective, space, std::move(samples),
                           earlier != nullptr ? &earlier->bisection : nullptr);
  attempt_as(name, collective, [&] { made->table = table_of(queue, *made); });
  collective.agree(name.call());
  made->serial = collective.next_serial();
  call.end();
  return made;
}

}  // namespace

PartitionBox PartitionState::clipped_region(std::size_t rank) const {
  PartitionBox box = bisection.regions[rank];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!space.periodic.at(axis)) continue;
    for (double* side : {&box.low.at(axis), &box.high.at(axis)})
      *side = std::clamp(*side, space.domain.low.at(axis), space.domain.high.at(axis));
  }
  return box;
}

std::vector<std::byte> PartitionState::as_reals(std::span<const double> numbers) const {
  const std::vector<float> rounded(numbers.begin(), numbers.end());
  const std::span bytes =
      space.real_size == sizeof(float) ? std::as_bytes(std::span{rounded}) : std::as_bytes(numbers);
  return {bytes.begin(), bytes.end()};
}

void PartitionState::check_points(const Checks& check, const PointNumbers& points) const {
  if (points.is_counted) check.refuse("the points are a counted span; give a plain one");
  check_items(check, "the point span", {points.numbers, points.stride});
  check.on_device(named("the partition", table));
  if (points.count() >= points_on_a_rank_limit)
    check.refuse("there are ", points.count(), " points, but a rank takes fewer than 2^30");
}

const KernelState& PartitionState::kernel(const Queue& queue, std::string_view name) const {
  return internal_program(queue, SpacePartitionVariant{space.dimensions, space.real_size})
      .kernel(name);
}

std::shared_ptr<const PartitionState> partition_space(Queue& queue, Collective& collective,
                                                      const PartitionSpace& space,
                                                      const PointNumbers& points,
                                                      const PartitionState* earlier) {
  return in_default_arithmetic(
      [&] { return cut_space(queue, collective, space, points, earlier); });
}

PartitionBox region_of(const PartitionState& partition, int rank) {
  const std::vector<PartitionBox>& regions = partition.bisection.regions;
  if (rank < 0 || std::cmp_greater_equal(rank, regions.size())) {
    Checks{"mpi::Partition::region"}.refuse("there is no rank ", rank, "; they are 0 to ",
                                            regions.size() - 1);
  }
  return regions[static_cast<std::size_t>(rank)];
}

void find_owners(Queue& queue, const PartitionState& partition, const PointNumbers& points,
                 const Span<std::int32_t>& owners) {
  const Checks check{"mpi::Partition::owners", queue};
  partition.check_points(check, points);
  Spans spans{check};
  spans.reads("the point span", Items{points.numbers, points.stride}.list());
  spans.writes("the output", {SpanAccess::region(owners)});
  spans.run(queue,
            [&] { partition.launch(queue, "find_owners", points, SpanAccess::region(owners)); });
}

}  // namespace bifold::detail
