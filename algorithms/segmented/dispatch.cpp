#include "algorithms/segmented/dispatch.hpp"

#include "algorithms/segmented/scan.hpp"
#include "algorithms/segmented/sort.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {

void dispatch_segmented_scan(Queue& queue, const ScanCall& call, const Segments& segments) {
  if (segments.count.capacity == 0) return;
  scan_segments(queue, call, segments,
                family_for(queue) == Family::nvidia &&
                    call.fold.type.size <= scan_tuning::max_single_pass_bytes);
}

void dispatch_segmented_sort(Queue& queue, const SortCall& call, const Segments& segments) {
  if (segments.count.capacity == 0) return;
  family_for(queue) == Family::nvidia ? sort_segments_by_length(queue, call, segments)
                                      : sort_segments_as_one(queue, call, segments);
}

}  // namespace bifold::detail
