#include "hal/scan/family.hpp"

#include <bifold/error.hpp>

#include "hal/runtime/device_state.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

enum class Preference { own, vendor, portable, cpu };

Preference read_preference() {
  const std::string text = environment("BIFOLD_PRIMITIVES");
  const std::string choice = lower_case(text);
  if (choice.empty() || choice == "own") return Preference::own;
  if (choice == "vendor") return Preference::vendor;
  if (choice == "portable") return Preference::portable;
  if (choice == "cpu") return Preference::cpu;
  throw InvalidArgument{
      cat("BIFOLD_PRIMITIVES is \"", text, "\"; use own, vendor, portable or cpu")};
}

Preference preference() {
  static const Preference once = read_preference();
  return once;
}

}  // namespace

Family family_for(const Queue& queue) {
  if (preference() == Preference::portable) return Family::portable;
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

bool prefers_vendor(const LengthArgument& length) {
  return preference() == Preference::vendor && !length.is_counted();
}

}  // namespace bifold::detail
