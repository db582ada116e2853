#pragma once

// Scans or reduces runs of keys in one launch, on NVIDIA GPUs.

#include "algorithms/select/nvidia/staging.hpp"

namespace bifold::detail {

/// A scan of runs as one plain scan of keyed.kernel's elements. That changes how the values are
/// grouped, so it suits only operators that do not round.
struct KeyedScan {
  KeyedScan(const ScanCall& call, const Formula& heads);
  [[nodiscard]] static bool suits(const Fold& fold) noexcept;
  [[nodiscard]] Fusion fusion() const { return {&fold, &input, fold}; }

  Fold fold;
  Formula input;
};

struct SinglePassByKeyVariant {
  StagedTileShape shape;

  static SinglePassByKeyVariant of(const ScanCall& call, const SelectCall& heads);
  bool operator==(const SinglePassByKeyVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_runs_in_single_pass(Queue& queue, const ScanCall& call, const SelectCall& heads);

}  // namespace bifold::detail
