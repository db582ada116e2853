#pragma once

#include <bifold/fluid.hpp>

#include <string>
#include <vector>

namespace cli {

/// A fluid on the host, in the order of its ids.
struct Snapshot {
  bifold::FluidClock clock;
  std::vector<bifold::Point3f> positions;
  std::vector<bifold::Point3f> velocities;
  std::vector<float> densities;
  std::vector<float> pressures;
};

[[nodiscard]] Snapshot snapshot_of(bifold::Queue& queue, const bifold::Fluid& fluid);

/// 64-bit FNV-1a of the positions, then the velocities, then the densities, in 16 hex digits.
[[nodiscard]] std::string digest_of(const Snapshot& snapshot);

}  // namespace cli
