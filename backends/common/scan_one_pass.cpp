#include <algorithm>
#include <cstdint>

#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/queue_state.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;
using detail::Region;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

// Tuned on an H100.
constexpr std::size_t large_from_bytes = 16 * mebibyte;
constexpr ScanShape small_scan{.threads = 256, .rows = 4, .resident = 4, .lag_bytes = 0};
constexpr ScanShape large_scan{.threads = 256, .rows = 8, .resident = 3, .lag_bytes = 6 * mebibyte};
constexpr ScanShape large_reduce{
    .threads = 256, .rows = 4, .resident = 4, .lag_bytes = 8 * mebibyte};

constexpr std::size_t load_bytes = 16;
constexpr std::size_t tree_fan_out = 32;
constexpr std::size_t smallest_board_words = 8 * kibibyte;

// Far fewer than the 2^32 epochs after which a stale word could pass for a fresh one.
constexpr std::size_t launches_between_clears = 1U << 16U;

// The words through which groups talk. Each carries its launch's epoch, so they need clearing only
// when they are new and before the epoch wraps; but nothing else may ever be written there.
Region board_for(Queue& queue, std::size_t tiles, std::size_t element_size) {
  const std::size_t nodes = tiles + (tiles / (tree_fan_out - 1));
  const std::size_t words = 1 + (nodes * element_size / sizeof(std::uint32_t));
  detail::Workspace& workspace = detail::Access::state(queue).workspace();
  if (!workspace.memory || workspace.memory->region().count < words) {
    workspace = {
        detail::Scratch{queue, std::max(words, smallest_board_words), sizeof(std::uint64_t)}, 0};
  }
  const Region board = workspace.memory->region();
  if (workspace.uses % launches_between_clears == 0) {
    detail::fill(queue, board, detail::bytes_of(std::uint64_t{0}));
  }
  ++workspace.uses;
  return board;
}

}  // namespace

ScanShape scan_shape(const ScanJob& job) {
  if (job.input.bytes() < large_from_bytes) return small_scan;
  return job.output.count == 0 ? large_reduce : large_scan;
}

detail::RecipeKey one_pass_key(const ScanJob& job, const ScanShape& shape) {
  const detail::RecipeKey fold = fold_key(job.fold);
  return {fold[0],       fold[1],    fold[2],       job.output.count == 0 ? 0U : 1U,
          shape.threads, shape.rows, shape.resident};
}

detail::Recipe one_pass_recipe(const detail::RecipeKey& key) {
  const auto [kind, size, op, writes, threads, rows, resident, unused] = key;
  detail::Recipe recipe = fold_recipe(kernels::scan_one_pass, key, {"scan"});
  recipe.options.defines.insert(recipe.options.defines.end(), {{"WRITES_OUTPUT", cat(writes)},
                                                               {"THREADS", cat(threads)},
                                                               {"ROWS", cat(rows)},
                                                               {"RUN", cat(load_bytes / size)},
                                                               {"RESIDENT", cat(resident)}});
  recipe.options.includes.insert(recipe.options.includes.end(),
                                 {kernels::ptx, kernels::warp_fold, kernels::tile_tree});
  recipe.max_registers = detail::registers_for(threads * resident);
  return recipe;
}

void scan_in_one_pass(Queue& queue, const ScanJob& job) {
  scan_in_one_pass(queue, job, scan_shape(job));
}

void scan_in_one_pass(Queue& queue, const ScanJob& job, const ScanShape& shape) {
  const detail::Builtin& program =
      detail::builtin(queue, one_pass_recipe, one_pass_key(job, shape));
  const std::size_t tile_bytes = shape.threads * shape.rows * load_bytes;
  const std::size_t tiles = detail::divide_up(job.input.bytes(), tile_bytes);
  const std::size_t lag = std::min(shape.lag_bytes / tile_bytes, tiles - 1);
  const std::size_t groups =
      std::min(tiles + lag, shape.resident * queue.device().info().compute_units);
  const Region board = board_for(queue, tiles, job.fold.type.size);
  detail::run(queue, program[0], Range{groups * shape.threads}.in_groups_of(shape.threads),
              job.input, job.output, job.total, board, job.input.count, job.seed(), job.first(),
              std::uint32_t{job.inclusive}, static_cast<std::uint32_t>(lag));
}

}  // namespace bifold::backend
