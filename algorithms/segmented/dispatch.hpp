#pragma once

// The untyped scan and sort behind the calls on segments.

#include <functional>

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
/// an output. `find_segments` may write the segments. It is called once the scan has its
/// program and its scratch, so that a scan which is refused has changed nothing.
void dispatch_segmented_scan(
    Queue& queue, const ScanCall& call, const Segments& segments,
    const std::function<void()>& find_segments = [] {});

/// Whatever the offsets, no key or value is lost.
void dispatch_segmented_sort(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
