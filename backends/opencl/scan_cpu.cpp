#include <algorithm>
#include <array>

#include "backends/opencl/cpu.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"
#include "opencl_kernels.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

// A tile's tree of partial sums stays in L1.
constexpr std::size_t scan_tile = 1024;
constexpr std::size_t record_tile = 256;
constexpr std::size_t tiles_worth_a_core = 16;
constexpr std::size_t shares_per_core = 4;  // so that a busy core can leave work to the others

// Key: the tile, whether vectors can do the operator, and which it is then.
detail::Recipe scan_recipe(const detail::RecipeKey& key) {
  constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
  detail::Recipe recipe{kernels::scan_cpu, {}, {"total_tiles", "scan_tiles"}};
  recipe.define({{"TILE", cat(key[0])}});
  if (key[1] != 0) recipe.define({{"COMBINE_LANES", combinations.at(key[2])}});
  recipe.include({kernels::fold, kernels::cpu});
  return recipe;
}

Range scan_range(const DeviceInfo& device, const detail::KernelState& /*kernel*/,
                 std::size_t tiles) {
  return Range{std::min(detail::divide_up(tiles, tiles_worth_a_core),
                        shares_per_core * device.compute_units)}
      .in_groups_of(1);
}

}  // namespace

void scan_on_cpu(Queue& queue, const ScanCall& call) {
  const detail::Fold& fold = call.fold;
  const bool in_vectors =
      !fold.custom && fold.type.kind != detail::Kind::complex && fold.type.size >= 4;
  const std::size_t tile = fold.type.size <= 16 ? scan_tile : record_tile;
  const detail::RecipeKey key{tile, in_vectors ? 1U : 0U, static_cast<std::size_t>(fold.op)};
  scan_by_levels(queue, call, {scan_recipe, key, tile, scan_range});
}

}  // namespace bifold::backend
