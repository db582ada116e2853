#pragma once

// Bifold's own scans. All of them combine in the order that fold.kernel defines.

#include <cstddef>
#include <cstdint>

#include "hal/builtin.hpp"
#include "hal/contract.hpp"

namespace bifold::backend {

/// How a call's input reaches a kernel: as a plain span, or else as a formula's terms.
struct ScanInput {
  explicit ScanInput(const ScanCall& call) : fusion{&call.fold, &call.input, call.fold} {
    if (!detail::is_plain(call.input, call.fold)) return;
    fusion.formula = nullptr;
    plain = call.input.terms.front().list.elements;
  }

  detail::Fusion fusion;
  detail::Region plain;
};

/// The bits that fold.kernel calls INCLUSIVE and SEEDED.
inline std::uint32_t scan_flags(bool inclusive, const detail::Fold& fold) noexcept {
  return (inclusive ? 1U : 0U) | (fold.seeded ? 2U : 0U);
}

/// For counts up to `largest`.
detail::Fold counting_fold(std::size_t largest);

// For any device: total the tiles, scan those totals in the same way, then scan the tiles.

struct LevelScan {
  detail::RecipeMaker recipe;  ///< With the kernels `total_tiles` and `scan_tiles`.
  detail::RecipeKey key;
  std::size_t tile;  ///< A power of two.
  Range (*range)(const DeviceInfo& device, const detail::KernelState& kernel, std::size_t tiles);
};

void scan_by_levels(Queue& queue, const ScanCall& call, const LevelScan& kernels);

LevelScan portable_scan(const detail::Fold& fold);
void scan_portably(Queue& queue, const ScanCall& call);

// For NVIDIA GPUs: one launch.

/// Larger elements would live mostly outside its registers.
inline constexpr std::size_t max_one_pass_bytes = 32;

detail::RecipeKey one_pass_scan_key(const ScanCall& call);
detail::Recipe one_pass_scan_recipe(const detail::RecipeKey& key);
void scan_in_one_pass(Queue& queue, const ScanCall& call);

detail::RecipeKey one_pass_reduce_key(const ScanCall& call);
detail::Recipe one_pass_reduce_recipe(const detail::RecipeKey& key);
void reduce_in_one_pass(Queue& queue, const ScanCall& call);

// For NVIDIA GPUs: a reduction of a formula, whose fold allows any order.

detail::RecipeKey any_order_key(const ScanCall& call);
detail::Recipe any_order_recipe(const detail::RecipeKey& key);
void reduce_in_any_order(Queue& queue, const ScanCall& call);

// For segments: a warp or a work-item walks each one, and long ones are shared out in chunks.

detail::RecipeKey segment_scan_key(const ScanCall& call, const Segments& segments, bool in_warps);
detail::Recipe segment_scan_recipe(const detail::RecipeKey& key);
void walk_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps);

// For NVIDIA GPUs: the same walks over the runs of a short input, with no launch to find them.

bool has_few_runs(const ScanCall& call) noexcept;
detail::RecipeKey few_runs_key(const ScanCall& call, const SelectCall& heads);
detail::Recipe few_runs_recipe(const detail::RecipeKey& key);
void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads);

// For NVIDIA GPUs: runs in one launch.

/// A scan of runs as one scan of keyed.kernel's elements. That changes how they are grouped, so it
/// is only for operators that do not round.
struct KeyedScan {
  KeyedScan(const ScanCall& call, const detail::Formula& heads);
  [[nodiscard]] static bool suits(const detail::Fold& fold) noexcept;
  [[nodiscard]] detail::Fusion fusion() const { return {&fold, &input, fold}; }

  detail::Fold fold;
  detail::Formula input;
};

detail::RecipeKey runs_key(const ScanCall& call, const SelectCall& heads);
detail::Recipe runs_recipe(const detail::RecipeKey& key);
void fold_runs_in_one_pass(Queue& queue, const ScanCall& call, const SelectCall& heads);

}  // namespace bifold::backend
