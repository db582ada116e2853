#include "algorithms/by_key/dispatch.hpp"

#include <cstdint>

#include "algorithms/segmented/scan.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {

void dispatch_scan_by_key(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  if (call.length.capacity == 0) return dispatch_select(queue, heads);
  if (family_for(queue) == Family::nvidia && heads.room != 0) {
    if (KeyedScan::suits(call.fold)) return fold_runs_in_one_pass(queue, call, heads);
    if (has_few_runs(call)) return reduce_few_runs(queue, call, heads);
  }
  const Scratch scratch{queue, heads.room + 2, sizeof(std::uint32_t)};
  SelectCall listing = heads;
  listing.indices = slice(scratch.region(), 1, heads.room + 1);
  listing.closes_indices = true;
  if (listing.count.count == 0) listing.count = slice(scratch.region(), 0, 1);
  dispatch_select(queue, listing);
  dispatch_segmented_scan(queue, call,
                          {listing.indices, {heads.room, listing.count, call.length.call}});
}

}  // namespace bifold::detail
