#include <algorithm>
#include <bit>
#include <cstdint>

#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/allocation.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;
using detail::Region;

constexpr std::size_t portable_run = 8;
constexpr std::size_t portable_runs = 256;

Range portable_range(const DeviceInfo& /*device*/, const detail::KernelState& kernel,
                     std::size_t tiles) {
  return detail::groups_of_up_to(portable_runs, kernel, tiles);
}

}  // namespace

detail::Recipe portable_scan_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = fold_recipe(kernels::scan_portable, key, {"total_tiles", "scan_tiles"});
  recipe.options.defines.push_back({"RUN", cat(portable_run)});
  recipe.options.defines.push_back({"RUNS", cat(portable_runs)});
  return recipe;
}

void scan_portably(Queue& queue, const ScanJob& job) {
  scan_by_levels(queue, job, {portable_scan_recipe, portable_run * portable_runs, portable_range});
}

// Each level allocates before the one above it writes, so running out of memory changes nothing.
// NOLINTNEXTLINE(misc-no-recursion): each level is a thousandth of the last
void scan_by_levels(Queue& queue, const ScanJob& job, const LevelScan& kernels) {
  const detail::Builtin& program = detail::builtin(queue, kernels.recipe, fold_key(job.fold));
  const DeviceInfo& device = queue.device().info();
  const auto scan_tiles = [&](const Region& input, const Region& prefixes) {
    const std::size_t tiles = detail::divide_up(input.count, kernels.tile);
    detail::run(queue, program[1], kernels.range(device, program[1], tiles), input, job.output,
                job.total, prefixes, input.count, job.seed(), job.first(),
                std::uint32_t{job.inclusive});
  };

  const std::size_t full = job.input.count / kernels.tile;
  if (full == 0) return scan_tiles(job.input, {});

  const detail::Scratch scratch{queue, full + 1, job.fold.type.size};
  const Region totals = slice(scratch.region(), 0, full);
  const Region last = slice(scratch.region(), full, 1);
  detail::run(queue, program[0], kernels.range(device, program[0], full), job.input, totals, full);

  detail::Fold above = job.fold;
  above.empty = above.seed;
  const Region tail = slice(job.input, full * kernels.tile, job.input.count % kernels.tile);
  if (job.output.count != 0) {
    scan_by_levels(queue, {above, false, totals, totals, last}, kernels);
    scan_tiles(job.input, scratch.region());
  } else if (tail.count != 0) {
    scan_by_levels(queue, reduce_job(above, totals, last), kernels);
    scan_tiles(tail, last);
  } else {
    scan_by_levels(queue, reduce_job(above, totals, job.total), kernels);
  }
}

}  // namespace bifold::backend
