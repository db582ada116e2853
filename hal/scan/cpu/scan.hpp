#pragma once

// The multi-level scan and reduction for CPUs.

#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

void scan_on_cpu(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
