#include "algorithms/by_key/dispatch.hpp"

#include <bifold/transform.hpp>

#include <cstdint>

#include "algorithms/by_key/nvidia/runs.hpp"
#include "algorithms/segmented/dispatch.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {

void dispatch_scan_by_key(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  if (call.length.capacity == 0) return dispatch_select(queue, heads);
  if (family_for(queue) == Family::nvidia && heads.room != 0 &&
      call.fold.type.size <= scan_tuning::max_single_pass_bytes)
    return scan_runs(queue, call, heads);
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

void dispatch_run_lengths(Queue& queue, const SelectCall& heads, const Integers& lengths) {
  const std::size_t room = heads.room;
  if (family_for(queue) == Family::nvidia && room != 0)
    return measure_runs(queue, heads, lengths.region);
  const Scratch offsets{queue, room + 1, sizeof(std::uint32_t)};
  SelectCall listing = heads;
  listing.indices = offsets.region();
  listing.closes_indices = true;
  dispatch_select(queue, listing);
  const Element offset = element_of<std::uint32_t>;
  transform("run_lengths", queue,
            {{"end - begin"},
             {{"begin", Role::vector, offset, {slice(offsets.region(), 0, room), heads.count}},
              {"end", Role::vector, offset, {slice(offsets.region(), 1, room)}}}},
            {lengths.type}, {slice(lengths.region, 0, room)});
}

}  // namespace bifold::detail
