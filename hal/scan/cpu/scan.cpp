#include <algorithm>
#include <array>

#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// A tile's tree of partial sums stays in L1.
constexpr std::size_t scan_tile = 1024;
constexpr std::size_t record_tile = 256;
constexpr std::size_t tiles_worth_a_core = 16;
constexpr std::size_t shares_per_core = 4;  // so that a busy core can leave work to the others

// Key: the tile, whether vectors can do the operator, and which it is then.
ProgramSpec scan_recipe(const RecipeKey& key) {
  constexpr std::array combinations{"a + b", "BEFORE(b, a) ? b : a", "BEFORE(a, b) ? b : a"};
  ProgramSpec recipe{kernel_file("hal/scan/cpu/scan.kernel"), {}, {"total_tiles", "scan_tiles"}};
  recipe.define({{"TILE", cat(key[0])}});
  if (key[1] != 0) recipe.define({{"COMBINE_LANES", combinations.at(key[2])}});
  return recipe;
}

Range scan_range(const DeviceInfo& device, const KernelState& /*kernel*/, std::size_t tiles) {
  return Range{
      std::min(divide_up(tiles, tiles_worth_a_core), shares_per_core * device.compute_units)}
      .in_groups_of(1);
}

}  // namespace

void scan_on_cpu(Queue& queue, const ScanCall& call) {
  const Fold& fold = call.fold;
  const bool in_vectors = !fold.custom && fold.type.kind != Kind::complex && fold.type.size >= 4;
  const std::size_t tile = fold.type.size <= 16 ? scan_tile : record_tile;
  const RecipeKey key{tile, in_vectors ? 1U : 0U, static_cast<std::size_t>(fold.op)};
  scan_by_levels(queue, call, {scan_recipe, key, tile, scan_range});
}

}  // namespace bifold::detail
