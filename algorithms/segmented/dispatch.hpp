#pragma once

// The untyped scan and sort behind the calls on segments.

#include "algorithms/sort/dispatch.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

/// Segment s holds the elements from `offsets[s]` up to `offsets[s + 1]`. Offsets that fall, or
/// that pass the end, raise a fault.
struct Segments {
  Region offsets;
  LengthArgument count;
};

/// Treats each segment as `dispatch_scan` does a whole span. There is a total for each segment, or
/// an output.
void dispatch_segmented_scan(Queue& queue, const ScanCall& call, const Segments& segments);

void dispatch_segmented_sort(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
