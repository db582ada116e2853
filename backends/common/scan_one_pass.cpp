#include <algorithm>
#include <bit>
#include <cstdint>

#include "backends/common/board.hpp"
#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct Tuning {
  std::size_t threads;
  std::size_t registers;  ///< For each thread's elements.
  std::size_t resident;
  std::size_t lag_bytes = 0;
  std::size_t prefetched_bytes = 0;
};

// Tuned on an H100.
constexpr std::size_t large_from_bytes = 16 * mebibyte;
constexpr Tuning small_scan{.threads = 512, .registers = 16, .resident = 2};
constexpr Tuning large_scan{
    .threads = 256, .registers = 32, .resident = 3, .lag_bytes = 6 * mebibyte};
// For reductions, and for scans of 64-bit numbers.
constexpr Tuning large_otherwise{.threads = 256,
                                 .registers = 16,
                                 .resident = 4,
                                 .lag_bytes = 8 * mebibyte,
                                 .prefetched_bytes = 4 * mebibyte};
constexpr std::size_t access_bytes = 16;
constexpr std::size_t longest_run_bytes = 64;
constexpr std::size_t reduced_formula_run = 4;
constexpr std::size_t resident_for_structs = 512;  // threads, so that each has more registers
constexpr std::size_t most_rows = 8;

ScanShape scan_shape(const ScanCall& call) {
  const bool writes = call.output.count != 0;
  const std::size_t size = call.fold.type.size;
  const std::size_t words = detail::divide_up(size, 4);
  const bool large =
      call.length.capacity * std::max(bytes_read(call.input), size) >= large_from_bytes;
  const bool has_long_tiles = writes && (size != sizeof(double) || call.fold.custom);
  const Tuning& if_large = has_long_tiles ? large_scan : large_otherwise;
  const Tuning& tuning = large ? if_large : small_scan;

  // A run is the fewest elements that fill whole 16-byte accesses.
  const std::size_t accessed = writes ? call.output.element_size : size;
  std::size_t run = std::min(access_bytes / detail::lowest_bit(accessed | access_bytes),
                             std::bit_floor(longest_run_bytes / size));
  std::size_t rows =
      std::bit_floor(std::clamp<std::size_t>(tuning.registers / (run * words), 1, most_rows));

  // A reduction drops each element at once, so what counts is how many loads are under way.
  if (!writes && !detail::is_plain(call.input, call.fold) && size <= access_bytes) {
    run = reduced_formula_run;
    rows = large_otherwise.registers / run;
  }
  const std::size_t resident =
      size > access_bytes ? resident_for_structs / tuning.threads : tuning.resident;
  return {tuning.threads,
          rows,
          run,
          resident,
          tuning.lag_bytes,
          tuning.prefetched_bytes / (tuning.threads * rows * run * size)};
}

}  // namespace

std::size_t bytes_read(const detail::Formula& input) noexcept {
  std::size_t bytes = 0;
  for (const detail::Term& term : input.terms) {
    if (term.role == detail::Role::vector) bytes += term.element.type.size;
  }
  return std::max<std::size_t>(bytes, 1);
}

detail::RecipeKey one_pass_key(const ScanCall& call) {
  const ScanShape shape = scan_shape(call);
  return {call.output.count == 0 ? 0U : 1U,
          shape.threads,
          shape.resident,
          shape.rows,
          shape.run,
          shape.prefetched};
}

detail::Recipe one_pass_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = tiled_recipe(kernels::scan_one_pass, "scan", key[1], key[2]);
  recipe.define({{"WRITES_OUTPUT", cat(key[0])},
                 {"ROWS", cat(key[3])},
                 {"RUN", cat(key[4])},
                 {"PREFETCHED_AHEAD", cat(key[5])}});
  return recipe;
}

void scan_in_one_pass(Queue& queue, const ScanCall& call) {
  const ScanShape shape = scan_shape(call);
  const ScanInput input{call};
  const detail::Builtin& program =
      detail::builtin(queue, one_pass_recipe, one_pass_key(call), input.fusion);
  const std::size_t tile = shape.threads * shape.rows * shape.run;
  const std::size_t tiles = detail::divide_up(call.length.capacity, tile);
  const std::size_t tile_bytes = tile * std::max(bytes_read(call.input), call.output.element_size);
  const std::size_t lag = std::min(shape.lag_bytes / tile_bytes, tiles - 1);
  const std::size_t groups =
      std::min(tiles + lag, shape.resident * queue.device().info().compute_units);
  const detail::Region board = board_for(queue, tiles, call.fold.type.size);
  detail::run_fused(queue, program[0], detail::whole_groups(groups, shape.threads), input.fusion,
                    input.plain, call.output, call.total, board, call.length, call.fold.seed,
                    call.fold.empty, scan_flags(call.inclusive, call.fold),
                    static_cast<std::uint32_t>(lag));
}

}  // namespace bifold::backend
