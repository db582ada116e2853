#include "algorithms/select/dispatch.hpp"

#include <cstdint>
#include <span>

#include "algorithms/select/cpu/select.hpp"
#include "algorithms/select/nvidia/single_pass_select.hpp"
#include "algorithms/select/portable/select.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {

void dispatch_select(Queue& queue, const SelectCall& call) {
  if (call.length.capacity == 0) {
    const Bytes zero(sizeof(std::uint64_t));
    fill(queue, call.count, std::span{zero}.first(call.count.element_size));
    if (!call.closes_indices) return;
    return fill(queue, slice(call.indices, 0, 1), std::span{zero}.first(call.indices.element_size));
  }
  const Family family = family_for(queue);
  if (family == Family::cpu) return select_on_cpu(queue, call);
  if (family == Family::portable) return select_portably(queue, call);
  select_in_single_pass(queue, call);
}

}  // namespace bifold::detail
