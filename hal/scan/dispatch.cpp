#include "hal/scan/dispatch.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include "hal/launch/run.hpp"
#include "hal/runtime/vendor_call.hpp"
#include "hal/scan/cpu/scan.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/portable/scan.hpp"
#include "hal/scan/scan.hpp"
#include "hal/scan/tuning.hpp"

namespace bifold::detail {
namespace {

bool scan_by_vendor(Queue& queue, const ScanCall& call) {
  const Fold& fold = call.fold;
  const bool is_signed = fold.type.kind == Kind::signed_integer;
  const bool integers = is_signed || fold.type.kind == Kind::unsigned_integer;
  if (fold.custom || !integers || fold.type.size < 4) return false;
  const Region input = ScanInput{call}.plain;
  const bool reduces = call.output.count == 0;
  if (input.count == 0 || (!reduces && call.total.count != 0)) return false;

  backend::vendor::Fold plain{fold.type.size, is_signed, fold.op, 0, fold.seed == fold.identity};
  std::ranges::copy(fold.seed, std::as_writable_bytes(std::span{&plain.seed, 1}).begin());
  const Region& result = reduces ? call.total : call.output;
  return call_vendor(queue, {input, result}, [&](backend::Stream& stream, const auto& allocate) {
    return reduces ? backend::vendor::reduce(stream, allocate, plain, address_of(input),
                                             address_of(result), input.count)
                   : backend::vendor::scan(stream, allocate, plain, call.inclusive,
                                           address_of(input), address_of(result), input.count);
  });
}

}  // namespace

Fold counting_fold(std::size_t largest) {
  return largest <= std::numeric_limits<std::uint32_t>::max()
             ? make_fold<std::uint32_t>(Op::sum, {})
             : make_fold<std::uint64_t>(Op::sum, {});
}

void dispatch_scan(Queue& queue, const ScanCall& call) {
  if (call.length.capacity == 0) {
    return fill(queue, call.total, std::span{call.fold.empty}.first(call.total.element_size));
  }
  if (prefers_vendor(call.length) && scan_by_vendor(queue, call)) return;
  const Family family = family_for(queue);
  if (family == Family::cpu) return scan_on_cpu(queue, call);
  if (family == Family::portable || call.fold.type.size > scan_tuning::max_single_pass_bytes) {
    return scan_portably(queue, call);
  }
  if (call.output.count != 0) return scan_in_single_pass(queue, call);
  const bool in_any_order = call.fold.any_order && !is_plain(call.input, call.fold);
  in_any_order ? reduce_in_any_order(queue, call) : reduce_in_single_pass(queue, call);
}

}  // namespace bifold::detail
