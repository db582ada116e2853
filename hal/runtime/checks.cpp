#include "hal/runtime/checks.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "hal/runtime/allocation.hpp"
#include "hal/runtime/device_state.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t max_folded_bytes = 256;  // a work-item holds dozens at once

backend::Location start_of(const Named& span) {
  if (span.host == nullptr) return location_of(span.region);
  return {0, std::bit_cast<std::size_t>(span.host)};
}

bool overlap(const Named& first, const Named& second) {
  if (first.region.count == 0 || second.region.count == 0) return false;
  const backend::Location a = start_of(first);
  const backend::Location b = start_of(second);
  return a.space == b.space && a.offset < b.offset + second.region.bytes() &&
         b.offset < a.offset + first.region.bytes();
}

}  // namespace

Checks::Checks(std::string_view call, const Queue& queue)
    : call_{call}, device_{&Access::state(Access::state(queue).device())} {}

void Checks::on_device(std::string_view name, const Allocation& allocation) const {
  if (&allocation.device() == device_ && !allocation.is_mapped()) return;
  on_device(name, allocation.device());
  refuse(name, " is in a buffer that is mapped to the host; end the Mapping first");
}

void Checks::on_device(std::string_view name, const DeviceState& owner) const {
  if (&owner == device_) return;
  const DeviceInfo& there = owner.info();
  const DeviceInfo& here = device_->info();
  if (there.index == here.index) {
    refuse(name, " and the queue are in two contexts of ", here.name,
           "; use an adopted queue only with what was made for its device()");
  }
  refuse(name, " is on device ", there.index, " (", there.name, "), but the queue is on device ",
         here.index, " (", here.name, ")");
}

void Checks::same_count(const Named& span, std::string_view other, std::size_t count) const {
  if (span.region.count == count) return;
  refuse(span.name, " holds ", counted(span.region.count, "element"), ", but ", other, " has ",
         count);
}

void Checks::single(const Named& span) const {
  if (span.region.count == 1) return;
  refuse(span.name, " holds ", counted(span.region.count, "element"), ", but must hold exactly 1");
}

void Checks::disjoint(const Named& first, const Named& second) const {
  if (!overlap(first, second)) return;
  refuse(first.name, " and ", second.name, " overlap; give them separate memory");
}

void Checks::disjoint_or_same(const Named& first, const Named& second) const {
  if (!overlap(first, second) || start_of(first) == start_of(second)) return;
  const auto [low, high] = std::minmax({start_of(first).offset, start_of(second).offset});
  refuse(first.name, " and ", second.name, " overlap in part (they start ",
         counted((high - low) / first.region.element_size, "element"),
         " apart); use the same span or separate memory");
}

std::size_t Checks::bytes_in(std::size_t count, std::size_t element_size) const {
  if (count > std::numeric_limits<std::size_t>::max() / element_size) {
    refuse(count, " elements of ", element_size,
           " bytes overflow a 64-bit size; was the count negative?");
  }
  return count * element_size;
}

void Checks::supported(const Type& type) const {
  const bool doubles = (type.kind == Kind::floating && type.size == 8 * type.lanes) ||
                       (type.kind == Kind::complex && type.size == 16);
  if (doubles && device_ != nullptr && !device_->info().fp64) {
    throw Unsupported{cat(call_, ": ", device_->info().name,
                          " has no double precision; use float or another device")};
  }
}

void Checks::supported(const Fold& fold) const {
  supported(fold.type);
  supported(fold.components.type);
  if (fold.type.size > max_folded_bytes) {
    refuse("the elements have ", fold.type.size, " bytes, but an operator takes at most ",
           max_folded_bytes);
  }
  if (fold.custom) return;
  if (fold.op != Op::sum && fold.op != Op::min && fold.op != Op::max) {
    refuse("the operator is ", static_cast<int>(fold.op), ", which is none of sum, min and max");
  }
  if (fold.type.kind == Kind::record || fold.type.lanes > 1 ||
      (fold.type.kind == Kind::complex && fold.op != Op::sum)) {
    refuse(fold.name.empty() ? type_name(fold.type) : std::string{fold.name}, " has no built-in ",
           fold.op == Op::sum ? "sum" : "order", "; set `op` to an Operator of your own");
  }
}

void Checks::can_hold(std::string_view name, const Type& type, std::size_t largest) const {
  const unsigned bits = (8 * type.size) - (type.kind == Kind::signed_integer ? 1 : 0);
  if (std::cmp_less_equal(std::bit_width(largest), bits)) return;
  refuse(name, " is of ", type_name(type), ", but may have to hold ", largest, "; use u64");
}

void Checks::fits_32_bits(const Named& span) const {
  constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
  if (span.region.count <= most) return;
  refuse(span.name, " holds ", span.region.count, " elements, but may hold at most ", most,
         "; work on it in parts");
}

std::string Checks::under_the_call(const Error& error) const {
  const std::string_view message = error.what();
  return message.starts_with(cat(call_, ": ")) ? cat(message) : cat(call_, ": ", message);
}

void Checks::scan_spans(const Named& input, const Named& output,
                        const std::optional<Named>& total) const {
  same_count(output, input.name, input.region.count);
  disjoint_or_same(input, output);
  if (!total) return;
  single(*total);
  disjoint(input, *total);
  disjoint(output, *total);
}

}  // namespace bifold::detail
