#pragma once

// The segmented scan and reduction for CPUs. scan.kernel describes the method.

#include "algorithms/segmented/dispatch.hpp"

namespace bifold::detail {

void scan_segments_on_cpu(Queue& queue, const ScanCall& call, const Segments& segments,
                          const std::function<void()>& find_segments);

}  // namespace bifold::detail
