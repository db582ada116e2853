#include "hal/scan/portable/group.hpp"

#include <algorithm>
#include <bit>

#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Rounds the size down to a power of two. If a sub-group is then too wide, one is emulated.
PortableGroup rounded_down(PortableGroup group) {
  group.threads = std::bit_floor(std::max<std::size_t>(group.threads, 1));
  if (group.subgroups.width > group.threads) group.subgroups = {.width = group.threads};
  return group;
}

}  // namespace

PortableGroup PortableGroup::up_to(std::size_t threads, const Queue& queue) {
  const DeviceInfo& device = queue.device().info();
  return rounded_down(
      {.threads = std::min({threads, device.max_group_size, device.max_group_extent[0]}),
       .subgroups = subgroups_for(queue),
       .unrolls = device.kind != DeviceKind::cpu});
}

PortableGroup PortableGroup::up_to(std::size_t threads, std::size_t bytes_each,
                                   const Queue& queue) {
  // One work-item's worth is kept for what a kernel needs only once.
  return up_to(std::min(threads, (portable_tuning::local_bytes / bytes_each) - 1), queue);
}

void PortableGroup::define_in(ProgramSpec& program, std::size_t resident) const {
  program.max_registers = registers_for(threads * resident);
  if (subgroups.from_driver) program.subgroups = {.width = subgroups.width, .group_size = threads};
  program.define({{"THREADS", cat(threads)},
                  {"SUBGROUP", cat(subgroups.width)},
                  {"RESIDENT", cat(resident)},
                  {"UNROLLS", unrolls ? "1" : "0"}});
}

std::optional<PortableGroup> PortableGroup::shrunk_for(const InternalProgram& program) const {
  PortableGroup fitting = *this;
  for (const KernelState& kernel : program.kernels()) {
    fitting.threads = std::min(fitting.threads, kernel.entry.max_group_size);
    if (const std::optional<std::size_t> got = kernel.entry.subgroup_width)
      fitting.subgroups.width = lowest_bit(fitting.subgroups.width | *got);
  }
  if (fitting == *this) return std::nullopt;
  return rounded_down(fitting);
}

}  // namespace bifold::detail
