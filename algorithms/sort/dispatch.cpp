#include "algorithms/sort/dispatch.hpp"

#include "algorithms/sort/cpu/sort.hpp"
#include "algorithms/sort/nvidia/enumeration_sort.hpp"
#include "algorithms/sort/nvidia/group_sort.hpp"
#include "algorithms/sort/nvidia/onesweep.hpp"
#include "algorithms/sort/portable/sort.hpp"
#include "hal/runtime/vendor_call.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {
namespace {

// Returns false if the vendor's library cannot give Bifold's result. Neither CUB nor Boost.Compute
// has Bifold's order for floats. Boost.Compute's descending order negates the keys, which misplaces
// zero and the lowest signed key. The hooks take keys of 32 and 64 bits.
bool sort_by_vendor(Queue& queue, const SortCall& call) {
  const Region values = call.values.value_or(Region{});
  const bool has_words = values.element_size == 4 && values.offset % 4 == 0;
  const bool has_plain_keys = call.key.kind != Kind::floating && call.key.size >= 4;
  if (!has_plain_keys || call.descending || (call.values && !has_words)) return false;
  return call_vendor(
      queue, {call.keys, values}, [&](backend::Stream& stream, const auto& allocate) {
        return backend::vendor::sort(
            stream, allocate,
            {call.key.size, call.key.kind == Kind::signed_integer, call.begin_bit, call.end_bit,
             call.keys.count, address_of(call.keys), address_of(values)});
      });
}

}  // namespace

void dispatch_sort(Queue& queue, const SortCall& call) {
  if (call.keys.count < (call.length.is_counted() ? 1U : 2U) || call.begin_bit == call.end_bit)
    return;
  if (prefers_vendor(call.length) && sort_by_vendor(queue, call)) return;
  const Family family = family_for(queue);
  if (family == Family::cpu) return sort_on_cpu(queue, call);
  if (family == Family::portable)
    return sort_portably(queue, call, PortableSortVariant::of(queue, call));
  if (suits_enumeration(queue, call)) return sort_by_enumeration(queue, call);
  suits_one_group(call) ? sort_in_one_group(queue, call)
                        : sort_by_onesweep(queue, call, SortValues::given);
}

bool sort_unwritten_indices(Queue& queue, const SortCall& call) {
  if (family_for(queue) != Family::nvidia || prefers_vendor(call.length) || suits_one_group(call) ||
      call.begin_bit == call.end_bit) {
    return false;
  }
  sort_by_onesweep(queue, call, SortValues::unwritten_indices);
  return true;
}

}  // namespace bifold::detail
