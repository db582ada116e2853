#include "algorithms/spatial/bvh/merge_sort/merge_sort.hpp"

#include <algorithm>
#include <utility>

#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/ranges.hpp"

namespace bifold::detail {
namespace {

std::size_t passes_to_merge(std::size_t runs, std::size_t ways) {
  std::size_t passes = 0;
  for (; runs > 1; runs = divide_up(runs, ways)) ++passes;
  return passes;
}

}  // namespace

void sort_in_few_launches(Queue& queue, const Span<u64>& keys, const Span<u32>& values,
                          const Span<const u32>& count) {
  const InternalProgram& program = internal_program(queue, CodeSortVariant{});
  using Keys = Span<u64>;
  using Values = Span<u32>;
  const auto sort_tiles =
      program.kernel<Span<const u64>, Span<const u32>, Keys, Values, Span<const u32>, u32>(
          "sort_tiles");
  const auto merge_runs = program.kernel<Span<const u64>, Span<const u32>, Keys, Values,
                                         Span<const u32>, u32, u32, u32>("merge_runs");

  constexpr std::size_t tile = bvh_tuning::sort_tile;
  const std::size_t n = keys.size();
  const std::size_t tiles = divide_up(n, tile);
  const std::size_t searches =
      count.empty() ? bvh_tuning::searches_per_launch : bvh_tuning::searches_per_rare_launch;
  const std::size_t passes = passes_to_merge(tiles, std::max(bvh_tuning::sort_ways, searches / n));
  std::size_t ways = 2;
  while (passes_to_merge(tiles, ways) > passes) ++ways;
  const std::size_t items = std::min(n, filling_items(queue));

  // The tiles are sorted into whichever arrays make the last pass end in the caller's.
  std::pair from{keys, values};
  std::pair<Keys, Values> to;
  if (passes != 0) to = {scratch_span<u64>(queue, n), scratch_span<u32>(queue, n)};
  if (passes % 2 != 0) std::swap(from, to);
  sort_tiles(queue, tile_groups(queue, sort_tiles, divide_up(items, tile), tile), keys, values,
             from.first, from.second, count, n);
  for (std::size_t run = tile; run < n; run *= ways) {
    merge_runs(queue, items, from.first, from.second, to.first, to.second, count, n, run,
               std::min(run * ways, n));
    std::swap(from, to);
  }
}

}  // namespace bifold::detail
