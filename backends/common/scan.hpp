#pragma once

// Bifold's own scans. All of them combine in the order that fold.kernel defines.

#include <bifold/detail/fold.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hal/builtin.hpp"

namespace bifold::backend {

/// A scan or a reduction: `output` or `total` may be empty, and is then not written.
struct ScanJob {
  detail::Fold fold;
  bool inclusive = false;
  detail::Region input;
  detail::Region output;
  detail::Region total;

  [[nodiscard]] std::span<const std::byte> seed() const {
    return std::span{fold.seed}.first(fold.type.size);
  }
  [[nodiscard]] std::span<const std::byte> first() const {
    return std::span{fold.empty}.first(fold.type.size);
  }
};

inline ScanJob scan_job(const detail::ScanCall& call) {
  return {call.fold, call.inclusive, call.input, call.output,
          call.total.value_or(detail::Region{})};
}

inline ScanJob reduce_job(const detail::Fold& fold, const detail::Region& input,
                          const detail::Region& result) {
  return {fold, true, input, {}, result};
}

/// The first three numbers of a scan program's key.
detail::RecipeKey fold_key(const detail::Fold& fold);

/// A recipe with what fold.kernel needs, from such a key.
detail::Recipe fold_recipe(const Source& source, const detail::RecipeKey& key,
                           std::vector<std::string> kernels);

// For any device: total the tiles, scan those totals in the same way, then scan the tiles.

struct LevelScan {
  detail::RecipeMaker recipe;  ///< With the kernels `total_tiles` and `scan_tiles`.
  std::size_t tile;
  Range (*range)(const DeviceInfo& device, const detail::KernelState& kernel, std::size_t tiles);
};

void scan_by_levels(Queue& queue, const ScanJob& job, const LevelScan& kernels);

detail::Recipe portable_scan_recipe(const detail::RecipeKey& key);
void scan_portably(Queue& queue, const ScanJob& job);

// For NVIDIA GPUs: one launch.

struct ScanShape {
  std::size_t threads;    ///< In a group: a power of two from 128 to 1,024.
  std::size_t rows;       ///< 16-byte loads by each thread for a tile: a power of two up to 16.
  std::size_t resident;   ///< Groups launched for each multiprocessor.
  std::size_t lag_bytes;  ///< How far totalling runs ahead of scanning.
};

ScanShape scan_shape(const ScanJob& job);
detail::RecipeKey one_pass_key(const ScanJob& job, const ScanShape& shape);
detail::Recipe one_pass_recipe(const detail::RecipeKey& key);

void scan_in_one_pass(Queue& queue, const ScanJob& job);
void scan_in_one_pass(Queue& queue, const ScanJob& job, const ScanShape& shape);

}  // namespace bifold::backend
