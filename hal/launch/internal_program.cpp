#include "hal/launch/internal_program.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "hal/runtime/device_state.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::shared_ptr<CompiledProgram> compile(DeviceState& device, const ProgramSpec& spec,
                                         backend::Checking checking) {
  return std::make_shared<CompiledProgram>(device, spec.source, spec.options,
                                           BuildOptions{.checking = checking,
                                                        .max_registers = spec.max_registers,
                                                        .subgroups = spec.subgroups,
                                                        .describes = false});
}

// The log shows the user's text only as it was rewritten.
std::shared_ptr<CompiledProgram> compile(DeviceState& device, const ProgramSpec& spec,
                                         const Fusion& fusion) try {
  return compile(device, fuse(spec, fusion), backend::Checking::errors);
} catch (const BuildError& error) {
  std::string message = error.what();
  if (!message.ends_with('\n')) message += '\n';
  if (fusion.formula != nullptr) {
    message += cat("expression: ", fusion.formula->text.expression, "\n");
  }
  if (fusion.fold != nullptr && fusion.fold->custom) {
    message += cat("operator: ", fusion.fold->custom->expression, "\n");
  }
  throw BuildError{message};
}

}  // namespace

InternalProgram::InternalProgram(DeviceState& device, const ProgramSpec& spec, const Fusion* fusion)
    : prefix_{fusion != nullptr ? fused_kernel_prefix : ""}, defines_{spec.options.defines} {
  const std::shared_ptr<CompiledProgram> program =
      fusion != nullptr ? compile(device, with_includes(spec), *fusion)
                        : compile(device, with_includes(spec), backend::Checking::none);
  for (const Declaration& declared : program->declarations()) {
    // A user's definitions may hold kernels too.
    if (!declared.name.starts_with(prefix_) ||
        std::ranges::count(kernels_, declared.name, &KernelState::name) != 0) {
      continue;
    }
    if (std::optional<KernelState> kernel = program->kernel(declared.name)) {
      kernels_.push_back(std::move(*kernel));
    }
  }
  checked_ = decltype(checked_)(kernels_.size());
}

const KernelState& InternalProgram::kernel(std::string_view name) const {
  for (const KernelState& each : kernels_) {
    if (std::string_view{each.name}.substr(prefix_.size()) == name) return each;
  }
  throw BuildError{cat("one of the library's programs lacks its kernel ", name)};
}

std::shared_ptr<const KernelState> InternalProgram::checked_kernel(
    std::string_view name, std::span<const HostParameter> signature) const {
  const KernelState& found = kernel(name);
  std::atomic<const HostParameter*>& checked =
      checked_[static_cast<std::size_t>(&found - kernels_.data())];
  if (checked != signature.data()) {
    for (const Declaration& declared : found.program->declarations()) {
      if (declared.name == found.name) check_signature(declared, defines_, signature);
    }
    checked = signature.data();
  }
  // The device owns the program, so the pointer need not count references.
  return {std::shared_ptr<const KernelState>{}, &found};
}

/// A device's programs. Threads may build different ones at once.
class InternalPrograms {
 public:
  const InternalProgram& get(DeviceState& device, const AnyVariant& variant, const Fusion* fusion) {
    Slot& slot = slot_for(variant, fusion != nullptr ? signature_of(*fusion) : std::string{});
    const std::scoped_lock lock{slot.building};
    if (slot.program) return *slot.program;
    return slot.program.emplace(device, variant.spec(variant.bytes), fusion);
  }

 private:
  struct Slot {
    explicit Slot(AnyVariant::Bytes bytes) : variant{bytes.begin(), bytes.end()} {}

    std::vector<std::byte> variant;
    std::mutex building;
    std::optional<InternalProgram> program;
  };

  Slot& slot_for(const AnyVariant& variant, std::string signature) {
    const std::scoped_lock lock{mutex_};
    std::list<Slot>& alike = slots_[variant.spec][std::move(signature)];
    const auto found = std::ranges::find_if(
        alike, [&](const Slot& slot) { return variant.equal(slot.variant, variant.bytes); });
    return found != alike.end() ? *found : alike.emplace_back(variant.bytes);
  }

  std::mutex mutex_;
  std::map<decltype(AnyVariant::spec), std::map<std::string, std::list<Slot>>> slots_;
};

const InternalProgram& find_or_build(const Queue& queue, const AnyVariant& variant,
                                     const Fusion* fusion) {
  DeviceState& device = Access::state(queue.device());
  return device.internal_programs([] { return std::make_shared<InternalPrograms>(); })
      .get(device, variant, fusion);
}

}  // namespace bifold::detail
