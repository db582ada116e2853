#include "hal/checks.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "hal/allocation.hpp"
#include "hal/device_state.hpp"

namespace bifold::detail {
namespace {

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
    : call_{call}, device_{&Access::state(queue.device())} {}

void Checks::on_device(const Named& span) const {
  if (span.region.count == 0) return;
  on_device(span.name, span.region.allocation->device());
  if (span.region.allocation->is_mapped()) {
    refuse(span.name, " is in a buffer that is mapped to the host; end the Mapping first");
  }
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

void Checks::supported(const Fold& fold) const {
  if (fold.op != Op::sum && fold.op != Op::min && fold.op != Op::max) {
    refuse("the operator is ", static_cast<int>(fold.op), ", which is none of sum, min and max");
  }
  if (fold.type == type_of<double> && device_ != nullptr && !device_->info().fp64) {
    throw Unsupported{cat(call_, ": ", device_->info().name,
                          " has no double precision; use float or another device")};
  }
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
