#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/distributed/collective.hpp"
#include "algorithms/sort/dispatch.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// For each place in the stable order of all ranks' keys, how many of this rank's come before it.
/// They are sorted. The answer holds once the ranks agree.
std::vector<std::uint64_t> keys_before(const Checks& check, Queue& queue, Collective& collective,
                                       const SortCall& sorted,
                                       const std::vector<std::uint64_t>& places);

/// Replaces each bound by the number of sorted keys whose compared bits are at most that. Waits.
void count_up_to(Queue& queue, const SortCall& sorted, std::vector<std::uint64_t>& bounds);

}  // namespace bifold::detail
