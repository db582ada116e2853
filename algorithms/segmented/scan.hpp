#pragma once

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/select/dispatch.hpp"
#include "hal/scan/scan.hpp"

namespace bifold::detail {

// For segments: a warp or a work-item walks each one, and long ones are shared out in chunks.

RecipeKey segment_scan_key(const ScanCall& call, const Segments& segments, bool in_warps);
ProgramSpec segment_scan_recipe(const RecipeKey& key);
void walk_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps);

// For NVIDIA GPUs: the same walks over the runs of a short input, with no launch to find them.

bool has_few_runs(const ScanCall& call) noexcept;
RecipeKey few_runs_key(const ScanCall& call, const SelectCall& heads);
ProgramSpec few_runs_recipe(const RecipeKey& key);
void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads);

// For NVIDIA GPUs: runs in one launch.

/// A scan of runs as one scan of keyed.kernel's elements. That changes how they are grouped, so it
/// is only for operators that do not round.
struct KeyedScan {
  KeyedScan(const ScanCall& call, const Formula& heads);
  [[nodiscard]] static bool suits(const Fold& fold) noexcept;
  [[nodiscard]] Fusion fusion() const { return {&fold, &input, fold}; }

  Fold fold;
  Formula input;
};

RecipeKey runs_key(const ScanCall& call, const SelectCall& heads);
ProgramSpec runs_recipe(const RecipeKey& key);
void fold_runs_in_one_pass(Queue& queue, const ScanCall& call, const SelectCall& heads);

}  // namespace bifold::detail
