#pragma once

#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

struct DigestVariant {
  bool operator==(const DigestVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() { return {kernel_file("hal/launch/digest.kernel")}; }
};

struct GuardsVariant {
  bool operator==(const GuardsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() { return {kernel_file("hal/launch/guards.kernel")}; }
};

}  // namespace bifold::detail
