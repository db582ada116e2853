#pragma once

// Scans, reduces or measures the runs of keys in one launch, on NVIDIA GPUs.

#include <cstddef>

#include "algorithms/by_key/tuning.hpp"
#include "algorithms/select/output.hpp"

namespace bifold::detail {

/// What keys.kernel and select/output.kernel must know of the keys.
struct RunKeys {
  SelectOutput output;  ///< Its words are the keys, even where none are moved.
  bool are_floats = false;

  static RunKeys of(const SelectCall& heads);
  bool operator==(const RunKeys&) const = default;
  void define_in(ProgramSpec& program) const;
};

/// Of scan_runs.kernel, or without values of run_lengths.kernel.
struct RunsVariant {
  RunKeys keys;
  bool has_values = false;
  bool regroups = false;  ///< See run_trees.kernel.
  by_key_tuning::TileShape shape;

  /// `fold` is null if there are no values.
  static RunsVariant of(const SelectCall& heads, const Fold* fold);
  bool operator==(const RunsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

struct FewRunsVariant {
  RunKeys keys;
  std::size_t value_bytes = 0;

  bool operator==(const FewRunsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

// These take the arguments of `dispatch_scan_by_key` and `dispatch_run_lengths`, with some room.

void scan_runs(Queue& queue, const ScanCall& call, const SelectCall& heads);
void measure_runs(Queue& queue, const SelectCall& heads, const Region& lengths);

}  // namespace bifold::detail
