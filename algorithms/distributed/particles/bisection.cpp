// All the cuts of one level are found together, each by a radix selection: the ranks add up how
// many of their samples have each next digit, until the coordinate at the wanted place is known.
//
// A box is cut across the axis on which its points' quartiles are furthest apart. That is where the
// fewest lie near the cut, and unlike the longest side it does not follow a few strays.

#include "algorithms/distributed/particles/bisection.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>

namespace bifold::detail {
namespace {

constexpr unsigned selection_digit_bits = 4;
constexpr std::size_t selection_digits = 1U << selection_digit_bits;

// Along each axis: the lower quartile, the cut, and the upper quartile.
constexpr std::size_t quantiles = 3;

// Another axis must be this much better than a cut's last one.
constexpr double loyalty_to_axis = 1.3;

/// Unsigned integers in the order of the coordinates.
template <class Real, class Bits>
struct OrderedBits {
  static constexpr unsigned width = 8 * sizeof(Bits);
  static constexpr Bits sign = Bits{1} << (width - 1);

  static std::uint64_t key_of(double x) {
    const auto bits = std::bit_cast<Bits>(x == 0 ? Real{0} : static_cast<Real>(x));
    return (bits & sign) != 0 ? static_cast<Bits>(~bits) : bits | sign;
  }

  static double value_of(std::uint64_t key) {
    const auto bits = static_cast<Bits>(key);
    return std::bit_cast<Real>((bits & sign) != 0 ? bits ^ sign : static_cast<Bits>(~bits));
  }
};

struct RankGroup {
  std::size_t first, last;
  PartitionBox box;
  std::span<SamplePoint> samples;  ///< This rank's.

  [[nodiscard]] std::size_t middle() const { return (first + last) / 2; }
};

struct Selection {
  std::uint64_t place = 0;  ///< Among the samples that start with `key`.
  std::uint64_t key = 0;    ///< The digits that are known.
  std::uint64_t ties = 0;   ///< How many samples start with them.

  void take_digit(std::span<const std::uint64_t> counts) {
    std::size_t digit = 0;
    for (; digit + 1 < counts.size() && place >= counts[digit]; ++digit) place -= counts[digit];
    key = (key << selection_digit_bits) | digit;
    ties = counts[digit];
  }
};

/// By group, axis and quantile.
std::vector<Selection> wanted_places(Network& network, std::span<const RankGroup> groups,
                                     std::size_t dimensions) {
  std::vector<std::uint64_t> totals;
  for (const RankGroup& group : groups) totals.push_back(group.samples.size());
  network.sum(totals);
  std::vector<Selection> selections;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const RankGroup& group = groups[g];
    const std::uint64_t cut =
        totals[g] * (group.middle() - group.first) / (group.last - group.first);
    for (std::size_t axis = 0; axis < dimensions; ++axis)
      selections.insert(selections.end(), {{totals[g] / 4}, {cut}, {3 * totals[g] / 4}});
  }
  return selections;
}

template <class Keys>
std::vector<Selection> select_quantiles(Network& network, std::span<const RankGroup> groups,
                                        std::size_t dimensions) {
  std::vector<Selection> selections = wanted_places(network, groups, dimensions);
  for (unsigned shift = Keys::width; shift != 0;) {
    shift -= selection_digit_bits;
    std::vector<std::uint64_t> counts(selections.size() * selection_digits);
    for (std::size_t s = 0; s < selections.size(); ++s) {
      const std::size_t axis = s / quantiles % dimensions;
      for (const SamplePoint& sample : groups[s / quantiles / dimensions].samples) {
        const std::uint64_t start = Keys::key_of(sample[axis]) >> shift;
        if (start >> selection_digit_bits == selections[s].key)
          ++counts[(s * selection_digits) + (start % selection_digits)];
      }
    }
    network.sum(counts);
    for (std::size_t s = 0; s < selections.size(); ++s)
      selections[s].take_digit(std::span{counts}.subspan(s * selection_digits, selection_digits));
  }
  return selections;
}

/// Points that tie with the wanted one all go to the side that leaves the better balance.
template <class Keys>
Cut cut_of(const RankGroup& group, std::span<const Selection> selections, const Cut* earlier) {
  if (selections.front().ties == 0) return {group.box.low[0], 0};
  Cut best;
  double widest = -1;
  for (std::size_t axis = 0; axis * quantiles < selections.size(); ++axis) {
    const std::span along = selections.subspan(axis * quantiles, quantiles);
    const double spread = (Keys::value_of(along[2].key) - Keys::value_of(along[0].key)) *
                          (earlier != nullptr && earlier->axis == axis ? loyalty_to_axis : 1);
    if (spread <= widest) continue;
    widest = spread;
    const Selection& cut = along[1];
    best = {Keys::value_of(cut.key + (2 * cut.place > cut.ties ? 1 : 0)), axis};
  }
  return best;
}

template <class Keys>
Bisection bisect_by(Collective& collective, std::size_t dimensions, std::span<SamplePoint> samples,
                    const Bisection* earlier) {
  constexpr double far = std::numeric_limits<double>::infinity();
  const std::size_t ranks = collective.size();
  Bisection made{std::vector<Cut>(ranks), std::vector<PartitionBox>(ranks)};
  std::vector<RankGroup> next;
  const auto add = [&](const RankGroup& group) {
    if (group.last - group.first > 1) {
      next.push_back(group);
    } else {
      made.regions[group.first] = group.box;
    }
  };
  add({0, ranks, {{-far, -far, -far}, {far, far, far}}, samples});

  while (!next.empty()) {
    const std::vector<RankGroup> groups = std::exchange(next, {});
    const std::vector<Selection> selections =
        select_quantiles<Keys>(collective.network(), groups, dimensions);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const RankGroup& group = groups[g];
      const std::size_t middle = group.middle();
      const Cut cut = made.cuts[middle] = cut_of<Keys>(
          group, std::span{selections}.subspan(g * dimensions * quantiles, dimensions * quantiles),
          earlier != nullptr ? &earlier->cuts[middle] : nullptr);
      const auto above = std::ranges::partition(
          group.samples, [&](const SamplePoint& sample) { return sample[cut.axis] < cut.at; });
      RankGroup lower{group.first, middle, group.box, {group.samples.begin(), above.begin()}};
      RankGroup upper{middle, group.last, group.box, {above.begin(), above.end()}};
      lower.box.high.at(cut.axis) = upper.box.low.at(cut.axis) = cut.at;
      add(lower);
      add(upper);
    }
  }
  return made;
}

}  // namespace

Bisection bisect(Collective& collective, const PartitionSpace& space,
                 std::vector<SamplePoint> samples, const Bisection* earlier) {
  const auto in_precision = space.real_size == sizeof(float)
                                ? bisect_by<OrderedBits<float, std::uint32_t>>
                                : bisect_by<OrderedBits<double, std::uint64_t>>;
  return in_precision(collective, space.dimensions, samples, earlier);
}

}  // namespace bifold::detail
