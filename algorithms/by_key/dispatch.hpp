#pragma once

#include <bifold/select.hpp>

#include "algorithms/select/dispatch.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

// In both calls, `heads` selects the first key of each run. Its input is fewer than 2^32 keys,
// which are also the first term of its condition.

/// As `dispatch_segmented_scan`, with the runs as segments. For totals, `heads` also moves the keys
/// and counts them. For an output, it has no outputs of its own, and room for all the keys.
void dispatch_scan_by_key(Queue& queue, const ScanCall& call, const SelectCall& heads);

void dispatch_run_lengths(Queue& queue, const SelectCall& heads, const Integers& lengths);

}  // namespace bifold::detail
