#include "hal/checks.hpp"

#include <limits>

#include "hal/allocation.hpp"
#include "hal/device_state.hpp"

namespace bifold::detail {
namespace {

bool overlap(const Region& a, const Region& b) {
  return a.count != 0 && b.count != 0 && a.allocation == b.allocation &&
         a.offset < b.offset + b.bytes() && b.offset < a.offset + a.bytes();
}

}  // namespace

Checks::Checks(std::string_view call, const Queue& queue)
    : call_{call}, device_{&Access::state(queue.device())} {}

bool Checks::is_on_device(const Region& region) const noexcept {
  return region.count == 0 || &region.allocation->device() == device_;
}

void Checks::on_device(const Named& span) const {
  if (is_on_device(span.region)) return;
  const DeviceInfo& owner = span.region.allocation->device().info();
  refuse(span.name, " is on device ", owner.index, " (", owner.name,
         "), but the queue is on device ", device_->info().index, " (", device_->info().name, ")");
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
  if (!overlap(first.region, second.region)) return;
  refuse(first.name, " and ", second.name, " overlap; give them separate memory");
}

void Checks::disjoint_or_same(const Named& first, const Named& second) const {
  if (!overlap(first.region, second.region) || first.region.offset == second.region.offset) return;
  refuse(first.name, " and ", second.name, " overlap in part (they start at elements ",
         first.region.offset / first.region.element_size, " and ",
         second.region.offset / second.region.element_size,
         " of one buffer); use the same span or separate memory");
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
  if (fold.type == type_of<double> && !device_->info().fp64) {
    throw Unsupported{cat(call_, ": ", device_->info().name,
                          " has no double precision; use float or another device")};
  }
}

}  // namespace bifold::detail
