#include <algorithm>
#include <array>

#include "backends/opencl/cpu.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"
#include "opencl_kernels.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

constexpr std::size_t scan_tile = 1024;  // its tree of partial sums stays in L1
constexpr std::size_t tiles_worth_a_core = 16;
constexpr std::size_t shares_per_core = 4;  // so that a busy core can leave work to the others

detail::Recipe scan_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = fold_recipe(kernels::scan_cpu, key, {"total_tiles", "scan_tiles"});
  constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
  recipe.options.defines.push_back({"TILE", cat(scan_tile)});
  recipe.options.defines.push_back({"COMBINE_LANES", combinations.at(key[2])});
  recipe.options.includes.push_back(kernels::cpu);
  return recipe;
}

Range scan_range(const DeviceInfo& device, const detail::KernelState& /*kernel*/,
                 std::size_t tiles) {
  return Range{std::min(detail::divide_up(tiles, tiles_worth_a_core),
                        shares_per_core * device.compute_units)}
      .in_groups_of(1);
}

}  // namespace

void scan_on_cpu(Queue& queue, const ScanJob& job) {
  scan_by_levels(queue, job, {scan_recipe, scan_tile, scan_range});
}

}  // namespace bifold::backend
