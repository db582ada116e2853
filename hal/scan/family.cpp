#include "hal/scan/family.hpp"

#include <bifold/error.hpp>

#include <bit>

#include "hal/runtime/device_state.hpp"
#include "hal/scan/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t widest_subgroup = 64;

enum class Preference { own, vendor, portable, subgroups, cpu };

Preference read_preference() {
  const std::string text = environment("BIFOLD_PRIMITIVES");
  const std::string choice = lower_case(text);
  if (choice.empty() || choice == "own") return Preference::own;
  if (choice == "vendor") return Preference::vendor;
  if (choice == "portable") return Preference::portable;
  if (choice == "subgroups") return Preference::subgroups;
  if (choice == "cpu") return Preference::cpu;
  throw InvalidArgument{
      cat("BIFOLD_PRIMITIVES is \"", text, "\"; use own, vendor, portable, subgroups or cpu")};
}

Preference preference() {
  static const Preference once = read_preference();
  return once;
}

// 0 if the variable is not set.
std::size_t read_subgroup_width() {
  const std::string text = environment("BIFOLD_SUBGROUP_WIDTH");
  if (text.empty()) return 0;
  for (std::size_t width = 1; width <= widest_subgroup; width *= 2) {
    if (text == cat(width)) return width;
  }
  throw InvalidArgument{
      cat("BIFOLD_SUBGROUP_WIDTH is \"", text, "\"; use a power of two up to ", widest_subgroup)};
}

}  // namespace

Family family_for(const Queue& queue) {
  if (preference() == Preference::portable || preference() == Preference::subgroups)
    return Family::portable;
  const backend::Description& device = Access::state(queue.device()).description();
  const backend::Capabilities& has = device.capabilities;
  if (preference() == Preference::cpu && !has.vector_types) {
    throw Unsupported{cat("BIFOLD_PRIMITIVES is \"cpu\", but the ", backend::name(),
                          " backend has no kernels for CPUs; unset it")};
  }
  const bool wants_cpu = preference() == Preference::cpu || device.info.kind == DeviceKind::cpu;
  if (wants_cpu && has.vector_types) return Family::cpu;
  const bool runs_nvidia =
      has.forward_progress && has.inline_ptx && device.info.subgroup_size == 32;
  return runs_nvidia ? Family::nvidia : Family::portable;
}

Subgroups subgroups_for(const Queue& queue) {
  static const std::size_t wanted = read_subgroup_width();
  const backend::Description& device = Access::state(queue.device()).description();
  const std::size_t offered = device.capabilities.subgroup_widths;
  if (preference() == Preference::portable ||
      (offered == 0 && preference() != Preference::subgroups))
    return {.width = wanted != 0 ? wanted : portable_tuning::emulated_width};
  if (offered == 0) {
    throw Unsupported{cat("BIFOLD_PRIMITIVES is \"subgroups\", but the driver of ",
                          device.info.name, " offers none; use portable")};
  }
  if (wanted != 0 && (offered & wanted) == 0) {
    throw Unsupported{cat("BIFOLD_SUBGROUP_WIDTH is ", wanted, ", but the driver of ",
                          device.info.name, " offers no sub-groups of that width; unset it")};
  }
  const std::size_t wide_enough = offered & ~(portable_tuning::preferred_width - 1);
  const std::size_t best = wide_enough != 0 ? lowest_bit(wide_enough) : std::bit_floor(offered);
  return {.width = wanted != 0 ? wanted : best, .from_driver = true};
}

bool prefers_vendor(const LengthArgument& length) {
  return preference() == Preference::vendor && !length.is_counted();
}

}  // namespace bifold::detail
