#pragma once

#include <bifold/detail/type.hpp>

#include <cstddef>
#include <string_view>

#include "algorithms/exact/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

/// For a kernel file that includes terms.kernel.
inline ProgramSpec spec_for_terms(std::string_view path, std::size_t term_bytes) {
  return {kernel_file(path), {.defines = {{"Bits", cat("u", 8 * term_bytes)}}}};
}

struct CellsVariant {
  std::size_t term_bytes = 0;

  bool operator==(const CellsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return spec_for_terms("algorithms/exact/cells.kernel", term_bytes);
  }
};

struct ExactSumVariant {
  std::size_t term_bytes = 0;
  std::size_t packs_at_once = 0;
  bool serial_groups = false;  ///< Whether a group is one work-item.

  bool operator==(const ExactSumVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/exact_sum.kernel", term_bytes);
    program.define(
        {{"PACKS_AT_ONCE", cat(packs_at_once)}, {"SERIAL_GROUPS", serial_groups ? "1" : "0"}});
    return program;
  }
};

struct DirectScatterVariant {
  std::size_t term_bytes = 0;
  Type index;
  std::size_t items = 0;

  bool operator==(const DirectScatterVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/scatter_direct.kernel", term_bytes);
    program.define({{"Index", type_name(index)}, {"ITEMS", cat(items)}});
    return program;
  }
};

struct PrivatizedScatterVariant {
  std::size_t term_bytes = 0;
  Type index;
  bool serial_groups = false;  ///< Whether a group is one work-item, which needs no local atomics.

  bool operator==(const PrivatizedScatterVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/scatter_privatized.kernel", term_bytes);
    program.define({{"Index", type_name(index)},
                    {"ITEMS", cat(serial_groups ? 1 : exact_tuning::privatized_items)},
                    {"SERIAL_GROUPS", serial_groups ? "1" : "0"},
                    {"THREADS", cat(exact_tuning::privatized_group_size)},
                    {"RESIDENT", cat(exact_tuning::privatized_resident)}});
    program.max_registers =
        registers_for(exact_tuning::privatized_group_size * exact_tuning::privatized_resident);
    return program;
  }
};

struct SortedScatterVariant {
  std::size_t term_bytes = 0;
  Type index;
  Type key;
  std::size_t items = 0;

  bool operator==(const SortedScatterVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/scatter_sorted.kernel", term_bytes);
    program.define({{"Index", type_name(index)},
                    {"Key", type_name(key)},
                    {"ITEMS", cat(items)},
                    {"SHORT_RUN", cat(exact_tuning::short_run)}});
    return program;
  }
};

}  // namespace bifold::detail
