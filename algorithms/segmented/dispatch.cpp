#include "algorithms/segmented/dispatch.hpp"

#include "algorithms/segmented/cpu/scan.hpp"
#include "algorithms/segmented/cpu/sort.hpp"
#include "algorithms/segmented/nvidia/reduce.hpp"
#include "algorithms/segmented/nvidia/sort.hpp"
#include "algorithms/segmented/portable/scan.hpp"
#include "algorithms/segmented/portable/sort.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {

void dispatch_segmented_scan(Queue& queue, const ScanCall& call, const Segments& segments,
                             const std::function<void()>& find_segments) {
  if (segments.count.capacity == 0) return find_segments();
  const Family family = family_for(queue);
  if (family == Family::cpu) return scan_segments_on_cpu(queue, call, segments, find_segments);
  if (family == Family::nvidia && call.output.count == 0 &&
      call.fold.type.size <= scan_tuning::max_single_pass_bytes)
    return reduce_segments_in_warps(queue, call, segments, find_segments);
  scan_segments_portably(queue, call, segments, find_segments);
}

void dispatch_segmented_sort(Queue& queue, const SortCall& call, const Segments& segments) {
  if (segments.count.capacity == 0) return;
  const Family family = family_for(queue);
  if (family == Family::cpu) return sort_segments_as_one(queue, call, segments);
  if (family == Family::portable) return sort_segments_portably(queue, call, segments);
  suits_group_for_each(queue, call, segments) ? sort_with_group_for_each(queue, call, segments)
                                              : sort_segments_by_length(queue, call, segments);
}

}  // namespace bifold::detail
