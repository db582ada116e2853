#include "algorithms/by_key/nvidia/runs.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/nvidia/reduce.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::size_t bytes_of_values(const Fold* fold) { return fold == nullptr ? 0 : fold->type.size; }

bool may_round(const Fold& fold) {
  return fold.custom || fold.type.kind == Kind::complex ||
         (fold.type.kind == Kind::floating && fold.op == Op::sum);
}

// The tile state has two words for each tile's ends, and the places that run_trees.kernel uses.
std::size_t state_bytes_for_tile(std::size_t tile, std::size_t value_bytes) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  constexpr std::size_t large_levels = 5;
  const std::size_t blocks = static_cast<std::size_t>(std::countr_zero(tile)) + large_levels;
  return (2 + (blocks * divide_up(value_bytes, word))) * word;
}

// Launches a group for each tile. After `args`, the kernel takes the tile state and how many tiles
// ahead to prefetch.
template <class... Args>
void run_on_tiles(Queue& queue, std::string_view name, const Fusion& fusion,
                  const SelectCall& heads, const Fold* fold, const Args&... args) {
  const auto variant = RunsVariant::of(heads, fold);
  const std::size_t value_bytes = bytes_of_values(fold);
  const KernelState& kernel = internal_program(queue, variant, fusion).kernel(name);
  const std::size_t tile = variant.shape.threads * variant.shape.items;
  const std::size_t tiles = divide_up(heads.length.capacity, tile);
  const bool all_resident = resident_groups(queue, tiles, variant.shape.resident) == tiles;
  const std::size_t ahead = queue.device().info().compute_units * by_key_tuning::prefetch_bytes /
                            (tile * (heads.input.element_size + value_bytes));
  run_selecting(queue, kernel, whole_groups(tiles, variant.shape.threads), fusion, heads, args...,
                tile_state_for(queue, tiles, state_bytes_for_tile(tile, value_bytes)),
                static_cast<std::uint32_t>(all_resident ? 0 : ahead));
}

void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  constexpr std::size_t threads = by_key_tuning::few_runs.threads;
  const ScanInput input{call};
  const FewRunsVariant variant{RunKeys::of(heads), call.fold.type.size};
  const KernelState& kernel = internal_program(queue, variant, input.fusion).kernel("reduce_runs");
  run_selecting(queue, kernel, whole_groups(divide_up(call.length.capacity, threads), threads),
                input.fusion, heads, input.plain, call.total, call.fold.seed,
                scan_flags(true, call.fold));
}

}  // namespace

RunKeys RunKeys::of(const SelectCall& heads) {
  const Type& key = heads.condition.terms.front().element.type;
  RunKeys keys{.output = SelectOutput::of(heads), .are_floats = key.kind == Kind::floating};
  keys.output.word_bytes = key.size;
  return keys;
}

void RunKeys::define_in(ProgramSpec& program) const {
  output.define_in(program);
  if (are_floats)
    program.define({{"KEY_FROM_BITS", cat("f", 8 * output.word_bytes, "_from_bits")}});
}

RunsVariant RunsVariant::of(const SelectCall& heads, const Fold* fold) {
  namespace tuning = by_key_tuning;
  const std::size_t value_bytes = bytes_of_values(fold);
  const bool regroups = fold != nullptr && !may_round(*fold);
  const bool reduces = heads.output.count != 0;
  tuning::TileShape shape = reduces && !regroups ? tuning::light : tuning::narrow;
  if (std::max<std::size_t>(value_bytes, heads.input.element_size) > 4 ||
      (fold != nullptr && fold->custom))
    shape = tuning::wide;
  if (heads.length.capacity <= tuning::short_input_up_to) shape = tuning::short_input;
  while (shape.threads * shape.items * value_bytes > tuning::tile_bytes) shape.items /= 2;
  return {.keys = RunKeys::of(heads),
          .has_values = fold != nullptr,
          .regroups = regroups,
          .shape = shape};
}

ProgramSpec RunsVariant::spec() const {
  ProgramSpec program =
      spec_with_launch_bounds(has_values ? "algorithms/by_key/nvidia/scan_runs.kernel"
                                         : "algorithms/by_key/nvidia/run_lengths.kernel",
                              shape.threads, shape.resident);
  keys.define_in(program);
  program.define({{"REGROUPS", regroups ? "1" : "0"},
                  {"ITEMS", cat(shape.items)},
                  {"LISTS_RUNS", keys.output.value_words != 0 ? "1" : "0"}});
  return program;
}

ProgramSpec FewRunsVariant::spec() const {
  ProgramSpec program = spec_with_launch_bounds("algorithms/by_key/nvidia/few_runs.kernel",
                                                by_key_tuning::few_runs.threads, 1);
  keys.define_in(program);
  define_stretch_reduce(program, value_bytes);
  // A thread's keys must fit the 32 bits of a mask.
  const std::size_t vectors = std::min(by_key_tuning::few_runs.vectors, 2 * keys.output.word_bytes);
  program.define({{"KEY_VECTORS", cat(vectors)}});
  return program;
}

void scan_runs(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  const bool reduces = call.output.count == 0;
  if (reduces && may_round(call.fold) && call.length.capacity <= by_key_tuning::few_runs.up_to)
    return reduce_few_runs(queue, call, heads);
  const ScanInput input{call};
  run_on_tiles(queue, "scan_runs", input.fusion, heads, &call.fold, input.plain,
               reduces ? call.total : call.output, call.fold.seed, call.fold.empty,
               scan_flags(call.inclusive, call.fold));
}

void measure_runs(Queue& queue, const SelectCall& heads, const Region& lengths) {
  const Fold sum{lengths.element_size == 8 ? element_of<std::uint64_t> : element_of<std::uint32_t>};
  run_on_tiles(queue, "run_lengths", {&sum}, heads, nullptr, lengths);
}

}  // namespace bifold::detail
