#pragma once

#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>

#include <cstdint>
#include <vector>

#include "algorithms/distributed/collective.hpp"

namespace bifold::detail {

/// Elements in the order of the ranks that they go to or come from, and how many each rank has.
struct Parcels {
  Region elements;
  const std::vector<std::uint64_t>* counts;
};

/// The pinned memory for `all_to_all`. Ask for it in an attempt before the ranks agree to
/// all_to_all.
std::span<std::byte> staging_for(const Queue& queue, Collective& collective);

/// Moves the elements between the ranks' devices, and waits. `in` is whole once the ranks agree.
void all_to_all(Queue& queue, Collective& collective, std::span<std::byte> staging,
                const Parcels& out, const Parcels& in);

}  // namespace bifold::detail
