// Kernels shaped for CPUs: groups of one work-item, long runs for each, and no barriers.

#include <algorithm>
#include <array>

#include "backends/common/path.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"
#include "opencl_kernels.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

constexpr std::size_t scan_tile = 1024;  // its tree of partial sums stays in L1
constexpr std::size_t tiles_worth_a_core = 16;
constexpr std::size_t shares_per_core = 4;  // so that a busy core can leave work to the others
constexpr unsigned sort_digit_bits = 8;
constexpr std::size_t sort_chunk_unit = 16384;

detail::Recipe scan_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = fold_recipe(kernels::scan_cpu, key, {"total_tiles", "scan_tiles"});
  constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
  recipe.options.defines.push_back({"TILE", cat(scan_tile)});
  recipe.options.defines.push_back({"COMBINE_LANES", combinations.at(key[2])});
  return recipe;
}

Range scan_range(const DeviceInfo& device, const detail::KernelState& /*kernel*/,
                 std::size_t tiles) {
  return Range{std::min(detail::divide_up(tiles, tiles_worth_a_core),
                        shares_per_core * device.compute_units)}
      .in_groups_of(1);
}

detail::Recipe sort_recipe(const detail::RecipeKey& key) {
  return radix_recipe(kernels::sort_cpu, key, sort_digit_bits, {"count", "scatter"});
}

constexpr LevelScan cpu_scan{scan_recipe, scan_tile, scan_range};
constexpr CountingSort cpu_sort{.recipe = sort_recipe,
                                .digit_bits = sort_digit_bits,
                                .chunk_unit = sort_chunk_unit,
                                .chunks_per_compute_unit = 2,
                                .group_size = 1};

}  // namespace

const PlainKernels* cpu_kernels() noexcept {
  static constexpr PlainKernels both{&cpu_scan, &cpu_sort};
  return &both;
}

}  // namespace bifold::backend
