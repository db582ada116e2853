#pragma once

#include <bifold/detail/type.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "algorithms/exact/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/scan/portable/group.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

inline bool is_cpu(const Queue& queue) { return queue.device().info().kind == DeviceKind::cpu; }

/// For a kernel file that takes its terms as `Bits`.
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

  bool operator==(const ExactSumVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/exact_sum.kernel", term_bytes);
    program.define({{"PACKS_AT_ONCE", cat(packs_at_once)}});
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

/// For a kernel file that includes window.kernel. A CPU gains nothing from several loads at once.
inline ProgramSpec spec_for_window(std::string_view path, std::size_t term_bytes,
                                   bool serial_groups, bool on_cpu) {
  ProgramSpec program = spec_for_terms(path, term_bytes);
  program.define({{"ITEMS", cat(on_cpu ? 2 : exact_tuning::privatized_items)},
                  {"SERIAL_GROUPS", serial_groups ? "1" : "0"},
                  {"THREADS", cat(exact_tuning::privatized_group_size)},
                  {"RESIDENT", cat(exact_tuning::privatized_resident)}});
  program.max_registers =
      registers_for(exact_tuning::privatized_group_size * exact_tuning::privatized_resident);
  return program;
}

struct PrivatizedScatterVariant {
  std::size_t term_bytes = 0;
  Type index;
  bool serial_groups = false;  ///< Whether a group is one work-item, which needs no local atomics.
  bool on_cpu = false;

  bool operator==(const PrivatizedScatterVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_window("algorithms/exact/scatter_privatized.kernel", term_bytes,
                                          serial_groups, on_cpu);
    program.define({{"Index", type_name(index)}});
    return program;
  }
};

struct PartitionVariant {
  std::size_t term_bytes = 0;
  Type index;
  std::size_t items = 0;
  PortableGroup group;

  /// With a tile that takes at most `staging_bytes`.
  static PartitionVariant of(const Queue& queue, const Type& term, const Type& index,
                             std::size_t staging_bytes) {
    const std::size_t items =
        is_cpu(queue) ? 2 : exact_tuning::partition_bytes_per_item / term.size;
    PortableGroup group = PortableGroup::up_to(
        std::min(exact_tuning::partition_group_size, staging_bytes / (items * term.size)), queue);
    group.subgroups = {.width = 1};  // it uses none
    return {term.size, index, items, group};
  }

  bool operator==(const PartitionVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec program = spec_for_terms("algorithms/exact/partition.kernel", term_bytes);
    program.define({{"Index", type_name(index)}, {"ITEMS", cat(items)}});
    group.define_in(program, exact_tuning::partition_resident);
    return program;
  }
};

struct BinsVariant {
  std::size_t term_bytes = 0;
  bool on_cpu = false;

  bool operator==(const BinsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return spec_for_window("algorithms/exact/scatter_bins.kernel", term_bytes, false, on_cpu);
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
