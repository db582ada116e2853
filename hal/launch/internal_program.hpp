#pragma once

// The library's own programs. Each variant is compiled at its first use, and kept with its device.

#include <bifold/detail/argument.hpp>
#include <bifold/kernel.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hal/compiler/compiled_program.hpp"
#include "hal/compiler/program_spec.hpp"
#include "hal/fusion/fuse.hpp"
#include "hal/launch/signature.hpp"

namespace bifold::detail {

/// The choices that tell one build of a program from another: a small struct with named fields, a
/// defaulted `==`, and a `spec()` that turns them into the text and its defines.
template <class V>
concept Variant = std::regular<V> && std::is_trivially_copyable_v<V> && requires(const V variant) {
  { variant.spec() } -> std::same_as<ProgramSpec>;
};

class InternalProgram {
 public:
  /// `fusion` is null for a program that takes none.
  InternalProgram(DeviceState& device, const ProgramSpec& spec, const Fusion* fusion);

  [[nodiscard]] std::span<const KernelState> kernels() const noexcept { return kernels_; }

  /// By its name in the file. Throws BuildError if the compiler saw no such kernel.
  [[nodiscard]] const KernelState& kernel(std::string_view name) const;

  /// The same, for a kernel of fixed types. The first call compares `Args` with the kernel's
  /// declaration, and throws BuildError if they differ. The handle must not outlive the device.
  template <class... Args>
    requires(sizeof...(Args) != 0)
  [[nodiscard]] Kernel<Args...> kernel(std::string_view name) const {
    return Kernel<Args...>{checked_kernel(name, signature_for<Args...>)};
  }

 private:
  [[nodiscard]] std::shared_ptr<const KernelState> checked_kernel(
      std::string_view name, std::span<const HostParameter> signature) const;

  std::string_view prefix_;  // of the names that the kernels were compiled under
  std::vector<Define> defines_;
  std::vector<KernelState> kernels_;
  mutable std::vector<std::atomic<const HostParameter*>> checked_;  // each kernel's last signature
};

/// A Variant of any type.
struct AnyVariant {
  using Bytes = std::span<const std::byte>;

  template <Variant V>
  explicit AnyVariant(const V& variant)
      : bytes{std::as_bytes(std::span{&variant, 1})},
        spec{[](Bytes own) { return restored<V>(own).spec(); }},
        equal{[](Bytes a, Bytes b) { return restored<V>(a) == restored<V>(b); }} {}

  Bytes bytes;
  ProgramSpec (*spec)(Bytes own);  ///< It also tells the types apart.
  bool (*equal)(Bytes a, Bytes b);

 private:
  template <Variant V>
  static V restored(Bytes bytes) {
    V variant;
    std::memcpy(std::as_writable_bytes(std::span{&variant, 1}).data(), bytes.data(), sizeof(V));
    return variant;
  }
};

const InternalProgram& find_or_build(const Queue& queue, const AnyVariant& variant,
                                     const Fusion* fusion);

/// That variant, for the queue's device.
template <Variant V>
const InternalProgram& internal_program(const Queue& queue, const V& variant) {
  return find_or_build(queue, AnyVariant{variant}, nullptr);
}

/// The same with a call's operator and expression compiled into it.
template <Variant V>
const InternalProgram& internal_program(const Queue& queue, const V& variant,
                                        const Fusion& fusion) {
  return find_or_build(queue, AnyVariant{variant}, &fusion);
}

}  // namespace bifold::detail
