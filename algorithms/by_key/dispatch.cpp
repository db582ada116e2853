#include "algorithms/by_key/dispatch.hpp"

#include <cstdint>

#include "algorithms/by_key/nvidia/few_runs.hpp"
#include "algorithms/by_key/nvidia/single_pass_by_key.hpp"
#include "algorithms/segmented/dispatch.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {

void dispatch_scan_by_key(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  if (call.length.capacity == 0) return dispatch_select(queue, heads);
  if (family_for(queue) == Family::nvidia && heads.room != 0) {
    if (KeyedScan::suits(call.fold)) return scan_runs_in_single_pass(queue, call, heads);
    if (has_few_runs(call)) return reduce_few_runs(queue, call, heads);
  }
  // List where the runs start, and treat them as segments. The first word may hold their count.
  const Scratch scratch{queue, heads.room + 2, sizeof(std::uint32_t)};
  SelectCall listing = heads;
  listing.indices = slice(scratch.region(), 1, heads.room + 1);
  listing.closes_indices = true;
  if (listing.count.count == 0) listing.count = slice(scratch.region(), 0, 1);
  dispatch_segmented_scan(queue, call,
                          {listing.indices, {heads.room, listing.count, call.length.call}},
                          [&] { dispatch_select(queue, listing); });
}

}  // namespace bifold::detail
