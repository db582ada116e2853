#pragma once

// What a migration and a halo share: listing the particles that go to each rank, and sending their
// arrays. Both take time for the particles that are sent, and little for the others.

#include <bifold/detail/distributed_particles.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "algorithms/distributed/collective.hpp"

namespace bifold::detail {

/// Scratch that is rounded up, so that counts which drift from step to step share a block.
Span<std::uint32_t> drifting_scratch(Queue& queue, std::size_t count);

/// This rank's particles that go to others.
struct SendList {
  Span<std::uint32_t> offsets;       ///< The entries before each particle, and after the last.
  Span<std::uint32_t> destinations;  ///< Of each entry.
  Span<std::uint32_t> order;         ///< The particle of each entry.
  std::uint32_t first_stray = 0;     ///< See `find_ghosts`.
};

inline constexpr std::uint32_t no_stray = ~0U;

/// Launches `find_leavers` or `find_ghosts` of partition.kernel.
using FindSends =
    std::function<void(const Region& offsets, const Region& destinations, const Region& order)>;

/// By particle. Each of `count` goes to at most `most_each` ranks. Waits.
SendList list_sends(const Checks& check, Queue& queue, std::size_t count, std::size_t most_each,
                    const FindSends& find);

struct Sends {
  Span<std::uint32_t> order;  ///< The particles, by the rank that they go to and then by index.
  std::vector<std::uint64_t> sent, received;  ///< For each rank.
  std::size_t arrivals = 0;
  std::size_t busiest = 0;  ///< The most that any rank sends and receives.
  std::size_t serial = 0;

  /// Sorts the list by rank. Waits.
  void take(Queue& queue, const SendList& list, std::size_t ranks);

  /// The ranks must have just agreed. Returns the most particles that any would have, if each has
  /// `count` and those that are sent leave it.
  std::size_t exchange_counts(Collective& collective, std::size_t count);
};

/// Where `unpack_records` of records.kernel puts what arrives.
struct Placement {
  Span<const std::uint32_t> targets;
  std::size_t end = 0;
};

struct Transfer {
  const Sends* sends;
  Placement placement;
  std::size_t given, room;    ///< The elements of an array that can grow, and of any as it is sent.
  std::size_t most_in_batch;  ///< Arrays travel together up to these bytes, out and in.
};

/// Checks the arrays, makes room in them, and sends them. It is all of a call: the ranks agree
/// first and last. Returns the arrays with their room.
std::vector<Region> send_arrays(const Checks& name, Queue& queue, Collective& collective,
                                const Transfer& transfer, std::span<const ParticleArray> arrays);

}  // namespace bifold::detail
