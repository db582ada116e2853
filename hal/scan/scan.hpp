#pragma once

// Bifold's own scans. All of them combine in the order that fold.kernel defines.

#include <cstddef>
#include <cstdint>

#include "hal/launch/builtin.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

/// How a call's input reaches a kernel: as a plain span, or else as a formula's terms.
struct ScanInput {
  explicit ScanInput(const ScanCall& call) : fusion{&call.fold, &call.input, call.fold} {
    if (!is_plain(call.input, call.fold)) return;
    fusion.formula = nullptr;
    plain = call.input.terms.front().list.elements;
  }

  Fusion fusion;
  Region plain;
};

/// The bits that fold.kernel calls INCLUSIVE and SEEDED.
inline std::uint32_t scan_flags(bool inclusive, const Fold& fold) noexcept {
  return (inclusive ? 1U : 0U) | (fold.seeded ? 2U : 0U);
}

/// For counts up to `largest`.
Fold counting_fold(std::size_t largest);

// For any device: total the tiles, scan those totals in the same way, then scan the tiles.

struct LevelScan {
  RecipeMaker recipe;  ///< With the kernels `total_tiles` and `scan_tiles`.
  RecipeKey key;
  std::size_t tile;  ///< A power of two.
  Range (*range)(const DeviceInfo& device, const KernelState& kernel, std::size_t tiles);
};

void scan_by_levels(Queue& queue, const ScanCall& call, const LevelScan& kernels);

LevelScan portable_scan(const Fold& fold);
void scan_portably(Queue& queue, const ScanCall& call);

void scan_on_cpu(Queue& queue, const ScanCall& call);

// For NVIDIA GPUs: one launch.

/// Larger elements would live mostly outside its registers.
inline constexpr std::size_t max_one_pass_bytes = 32;

RecipeKey one_pass_scan_key(const ScanCall& call);
ProgramSpec one_pass_scan_recipe(const RecipeKey& key);
void scan_in_one_pass(Queue& queue, const ScanCall& call);

RecipeKey one_pass_reduce_key(const ScanCall& call);
ProgramSpec one_pass_reduce_recipe(const RecipeKey& key);
void reduce_in_one_pass(Queue& queue, const ScanCall& call);

// For NVIDIA GPUs: a reduction of a formula, whose fold allows any order.

RecipeKey any_order_key(const ScanCall& call);
ProgramSpec any_order_recipe(const RecipeKey& key);
void reduce_in_any_order(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
