#pragma once

// The host's side of subgroup.kernel: the groups that the portable family's kernels are built for.

#include <cstddef>
#include <optional>

#include "hal/launch/run.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {

struct PortableGroup {
  std::size_t threads = 0;  ///< A power of two, and a multiple of the sub-groups' width.
  Subgroups subgroups;
  bool unrolls = true;  ///< False on a CPU.

  /// The largest that the queue's device runs, up to `threads`.
  static PortableGroup up_to(std::size_t threads, const Queue& queue);

  /// The same, for a kernel that needs `bytes_each` of local memory for each work-item.
  static PortableGroup up_to(std::size_t threads, std::size_t bytes_each, const Queue& queue);

  bool operator==(const PortableGroup&) const = default;

  /// Defines the macros of subgroup.kernel, and leaves registers for `resident` groups at once.
  void define_in(ProgramSpec& program, std::size_t resident) const;

  /// A smaller group or narrower sub-groups, if one of the program's kernels cannot run as built.
  [[nodiscard]] std::optional<PortableGroup> shrunk_for(const InternalProgram& program) const;

  [[nodiscard]] Range times(std::size_t groups) const noexcept {
    return whole_groups(groups, threads);
  }
};

/// As `internal_program`. A driver may limit a kernel's groups, or narrow its sub-groups, once it
/// has compiled it. The variant's `group` then shrinks until its program fits.
template <Variant V, class... Fused>
const InternalProgram& fitted_program(const Queue& queue, V& variant, const Fused&... fusion) {
  for (;;) {
    const InternalProgram& program = internal_program(queue, variant, fusion...);
    const std::optional<PortableGroup> smaller = variant.group.shrunk_for(program);
    if (!smaller) return program;
    variant.group = *smaller;
  }
}

}  // namespace bifold::detail
