#pragma once

// Kernels shaped for CPUs: groups of one work-item, long runs for each, and no barriers.

#include "backends/common/scan.hpp"
#include "backends/common/sort.hpp"

namespace bifold::backend {

void scan_on_cpu(Queue& queue, const ScanCall& call);
void sort_on_cpu(Queue& queue, const SortCall& call);

}  // namespace bifold::backend
