#pragma once

// The selection for CPUs: write a bit for each element, scan the counts of those bits, and move the
// elements.

#include "algorithms/select/dispatch.hpp"

namespace bifold::detail {

void select_on_cpu(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
