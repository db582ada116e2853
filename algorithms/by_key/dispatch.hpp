#pragma once

#include "algorithms/select/dispatch.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

/// As `dispatch_segmented_scan`, where a segment starts at each element that `heads` selects; the
/// first must be one. The input is one span of fewer than 2^32 elements. For totals, `heads` also
/// moves numbers and counts them. For an output, it has only a condition, a length, and that much
/// room.
void dispatch_scan_by_key(Queue& queue, const ScanCall& call, const SelectCall& heads);

}  // namespace bifold::detail
