#pragma once

#include <bifold/detail/distributed_particles.hpp>

#include <array>
#include <cstddef>
#include <vector>

#include "algorithms/distributed/collective.hpp"

namespace bifold::detail {

/// The ranks from `first` to `last` are cut in two at their mean, rounded down. That rank and the
/// higher ones get the points from `at` on.
struct Cut {
  double at = 0;
  std::size_t axis = 0;
};

struct Bisection {
  std::vector<Cut> cuts;  ///< By the rank in their middle, so the first is not used.
  std::vector<PartitionBox> regions;
};

using SamplePoint = std::array<double, 3>;

/// Berger and Bokhari's recursive coordinate bisection of all ranks' finite samples. Only counts
/// are sent, so the ranks must have just agreed. `earlier` may be null.
Bisection bisect(Collective& collective, const PartitionSpace& space,
                 std::vector<SamplePoint> samples, const Bisection* earlier);

}  // namespace bifold::detail
