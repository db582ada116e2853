#pragma once

#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>

#include <cstdint>
#include <vector>

#include "algorithms/distributed/collective.hpp"

namespace bifold::detail {

/// Elements in the order of the ranks that they go to or come from, and how many each rank has.
struct ElementsByRank {
  Region elements;
  const std::vector<std::uint64_t>* counts;
};

/// The pinned memory for `all_to_all`, or for `all_to_all_at_once` of that many bytes. Ask for it
/// in an attempt before the `agree` that precedes the exchange, so that a failure to get it reaches
/// all ranks.
std::span<std::byte> staging_for(const Queue& queue, Collective& collective,
                                 std::size_t at_once_bytes = 0);

/// Moves the elements between the ranks' devices as MPI_Alltoallv would, and waits. It is a
/// pairwise exchange through pinned memory, double-buffered so that the device's copies overlap the
/// network's. `in` is complete only if the next `agree` returns.
void all_to_all(Queue& queue, Collective& collective, std::span<std::byte> staging,
                const ElementsByRank& out, const ElementsByRank& in);

/// The same with all of a rank's messages under way together, for exchanges with many partners.
/// `staging` must hold `out` and `in`, which have under 2^31 bytes and nothing for the rank itself.
void all_to_all_at_once(Queue& queue, Collective& collective, std::span<std::byte> staging,
                        const ElementsByRank& out, const ElementsByRank& in);

}  // namespace bifold::detail
