#pragma once

// Every rank runs a scene whole, as a Fluid, and its part of it as an mpi::Fluid.

#include <bifold/mpi_fluid.hpp>

#include <filesystem>

#include "fluid/scenes.hpp"
#include "spread.hpp"

namespace conformance::fluids {

struct SplitScene {
  Points positions, velocities;
  bf::FluidOptions options;
  std::function<void(bf::Queue&, bf::Fluid&)> furnish = [](bf::Queue&, bf::Fluid&) {};

  [[nodiscard]] bf::Fluid whole(bf::Queue& queue) const;
  [[nodiscard]] bf::mpi::Fluid spread(bf::Queue& queue, const Split& split) const;
  [[nodiscard]] bf::mpi::Fluid spread(bf::Queue& queue) const {
    return spread(queue, even_split(positions.size()));
  }
};

/// A block of water that is thrown along a box.
SplitScene bare_surge();

/// The same, against a ball and a sheet.
SplitScene surge();

/// The same in a rolling tank with no-slip walls, against a paddle and a raft that hits the floor.
SplitScene storm();

/// Water and a raft that cross both periodic sides of a shaken tank, over a no-slip floor.
SplitScene channel();

/// A handler that ignores its arguments.
bf::FluidHandler just(std::function<void()> work);

/// On the fluid's first rank.
template <class T>
std::vector<std::remove_const_t<T>> all_by_id(bf::Queue& queue, const bf::Fluid& fluid,
                                              const bf::Span<T>& array) {
  std::vector<std::remove_const_t<T>> all;
  fluid.download_by_id(queue, array, [&](std::span<const T> piece) {
    all.insert(all.end(), piece.begin(), piece.end());
  });
  return all;
}

/// What a fluid tells every rank: its clock, digest, loads, poses, samples and gauges.
std::vector<u8> measures_of(bf::Queue& queue, const bf::Fluid& fluid);

/// Compares those and the public arrays, which it joins by MPI itself. `split` is on all ranks.
void check_same(bf::Queue& queue, const bf::Fluid& split, const bf::Fluid& alone);

/// A folder that all ranks name alike, for a scope.
struct SharedFolder {
  SharedFolder();
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder();

  [[nodiscard]] std::string read(const std::string& name) const;

  std::filesystem::path path;
};

/// Runs `steps` on all ranks and saves. That file must be a Fluid's, and go on with its bits both
/// on the last `apart` ranks and on the others.
void check_resumed(const SplitScene& scene, int steps, std::size_t apart);

}  // namespace conformance::fluids
