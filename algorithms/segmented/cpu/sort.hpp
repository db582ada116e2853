#pragma once

#include "algorithms/segmented/dispatch.hpp"

namespace bifold::detail {

/// The segmented sort for CPUs. Sorts all the elements by key, and then stably by segment.
void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
