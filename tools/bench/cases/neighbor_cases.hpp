#pragma once

#include <bifold/geometry.hpp>

#include <cstdint>
#include <vector>

#include "peers/peers.hpp"

namespace bench {

/// Points in the unit cube, and where a search among them leaves its results, by the points' index.
struct NeighborProblem {
  bf::Span<const bf::Point3f> points;
  float radius;
  bf::Span<std::uint64_t> offsets;
  bf::Span<std::uint32_t> indices;  ///< With none, `offsets` gets each point's count, unscanned.
};

/// From the unsorted points to the results.
Peers neighbor_peers(bf::Queue& queue, const NeighborProblem& problem);

struct Case;
std::vector<Case> neighbor_cases(const bf::DeviceInfo& device);
std::vector<Case> nearest_cases(const bf::DeviceInfo& device);

}  // namespace bench
