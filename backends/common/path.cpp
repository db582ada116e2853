#include "backends/common/path.hpp"

#include <bifold/error.hpp>

#include "hal/device_state.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

Preference read_preference() {
  const std::string text = detail::environment("BIFOLD_PRIMITIVES");
  const std::string choice = detail::lower_case(text);
  if (choice.empty() || choice == "own") return Preference::own;
  if (choice == "vendor") return Preference::vendor;
  if (choice == "portable") return Preference::portable;
  if (choice == "cpu") return Preference::cpu;
  throw InvalidArgument{
      detail::cat("BIFOLD_PRIMITIVES is \"", text, "\"; use own, vendor, portable or cpu")};
}

}  // namespace

Preference preference() {
  static const Preference once = read_preference();
  return once;
}

const PlainKernels* plain_kernels_for(const Device& device) {
  static constexpr PlainKernels portable{scan_portably, sort_portably};
  if (preference() == Preference::portable) return &portable;
  if (preference() == Preference::cpu || device.info().kind == DeviceKind::cpu) {
    if (cpu_kernels() != nullptr) return cpu_kernels();
    throw Unsupported{detail::cat("BIFOLD_PRIMITIVES is \"cpu\", but the ", name(),
                                  " backend has no kernels for CPUs; unset it")};
  }
  return detail::Access::state(device).description().nvidia_architecture != 0 ? nullptr : &portable;
}

}  // namespace bifold::backend
