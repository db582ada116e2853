#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/scan.hpp"
#include "algorithms/segmented/segments.hpp"
#include "algorithms/select/select.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Tuned on an H100.
constexpr std::size_t walk_threads = 256;
constexpr std::size_t walk_resident = 4;
constexpr std::size_t scanning_groups_per_unit = 16;
constexpr std::size_t few_runs_threads = 1024;
constexpr std::size_t run_bytes = 64;
constexpr std::size_t longest_run = 8;
constexpr std::size_t row_bytes = 128;  // for each lane of a warp that reduces
constexpr std::size_t walk_chunk = 1024;
constexpr std::size_t chunked_from = 32768;  // up to this, even one segment is soon walked

constexpr std::size_t cpu_batch = 256;
constexpr std::size_t cpu_teams_per_core = 4;

void describe_walk(ProgramSpec& recipe, std::size_t element_size, std::size_t team, bool writes,
                   std::size_t offset_size) {
  const auto fitting = [&](std::size_t bytes, std::size_t least, std::size_t most) {
    return cat(std::bit_floor(std::clamp(bytes / element_size, least, most)));
  };
  recipe.define({{"TEAM", cat(team)},
                 {"RUN", fitting(run_bytes, 2, longest_run)},
                 {"ROWS", fitting(row_bytes, 1, warp_size)},
                 {"CHUNK", cat(walk_chunk)},
                 {"Offset", word_name(offset_size)},
                 {"WRITES_OUTPUT", writes ? "1" : "0"}});
}

}  // namespace

RecipeKey segment_scan_key(const ScanCall& call, const Segments& segments, bool in_warps) {
  return {call.fold.type.size, in_warps ? warp_size : 1, call.output.count == 0 ? 0U : 1U,
          segments.offsets.element_size};
}

ProgramSpec segment_scan_recipe(const RecipeKey& key) {
  ProgramSpec recipe = tiled_recipe(kernel_file("algorithms/segmented/scan.kernel"),
                                    "fold_segments", walk_threads, walk_resident);
  if (key[1] == 1) recipe.kernels.emplace_back("total_chunks");
  if (key[2] != 0) recipe.kernels.emplace_back("scan_chunks");
  describe_walk(recipe, key[0], key[1], key[2] != 0, key[3]);
  return recipe;
}

void walk_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps) {
  const ScanInput input{call};
  const Builtin& program =
      builtin(queue, segment_scan_recipe, segment_scan_key(call, segments, in_warps), input.fusion);
  const DeviceInfo& device = queue.device().info();
  const bool on_cpu = device.kind == DeviceKind::cpu;
  const std::size_t team = in_warps ? warp_size : 1;
  const std::size_t n = call.length.capacity;
  const std::size_t places = n <= chunked_from ? 0 : divide_up(n, walk_chunk);
  const Scratch partials{queue, places, call.fold.type.size};
  const Region board =
      in_warps && places != 0 ? tile_state_for(queue, places, call.fold.type.size) : Region{};

  const std::size_t threads = on_cpu ? 1 : walk_threads;
  const bool scans = call.output.count != 0;
  const std::size_t gpu_groups = scans ? scanning_groups_per_unit : walk_resident;
  const auto groups_for = [&](std::size_t teams) {
    return std::min(divide_up(teams * team, threads),
                    device.compute_units * (on_cpu ? cpu_teams_per_core : gpu_groups));
  };
  const auto run = [&](const KernelState& kernel, std::size_t groups, const auto&... arguments) {
    if (groups == 0) return;
    run_fused(queue, kernel, groups_of_up_to(threads, kernel, groups), input.fusion, input.plain,
              segments.offsets, partials.region(), call.length, segments.count, call.fold.seed,
              arguments...);
  };
  const std::uint32_t flags = scan_flags(call.inclusive, call.fold);
  const std::size_t totalling = in_warps ? groups_for(places) : 0;
  if (!in_warps) run(program[1], groups_for(places));
  run(program[0], totalling + groups_for(segments.count.capacity), scans ? call.output : call.total,
      call.fold.empty, flags, static_cast<std::uint32_t>(on_cpu ? cpu_batch : team),
      bad_offsets(call.length), board, static_cast<std::uint32_t>(totalling));
  if (scans) run(program.back(), groups_for(places), call.output, call.fold.empty, flags);
}

bool has_few_runs(const ScanCall& call) noexcept {
  return call.output.count == 0 && call.length.capacity <= chunked_from &&
         call.fold.type.size <= max_one_pass_bytes && is_plain(call.input, call.fold);
}

RecipeKey few_runs_key(const ScanCall& call, const SelectCall& heads) {
  RecipeKey key = select_key(heads);
  key.back() = call.fold.type.size;
  return key;
}

ProgramSpec few_runs_recipe(const RecipeKey& key) {
  ProgramSpec recipe = tiled_recipe(kernel_file("algorithms/by_key/nvidia/few_runs.kernel"),
                                    "reduce_runs", few_runs_threads, 1);
  recipe.define({{"MOST", cat(chunked_from)}});
  describe_walk(recipe, key.back(), warp_size, false, sizeof(std::uint32_t));
  describe_output(recipe, key);
  return recipe;
}

void reduce_few_runs(Queue& queue, const ScanCall& call, const SelectCall& heads) {
  const Fusion fusion{&call.fold, &heads.condition};
  const Builtin& program = builtin(queue, few_runs_recipe, few_runs_key(call, heads), fusion);
  const std::size_t groups = (call.length.capacity / few_runs_threads) + 1;
  run_selecting(queue, program[0], whole_groups(groups, few_runs_threads), fusion, heads,
                ScanInput{call}.plain, call.total, call.fold.seed, scan_flags(true, call.fold));
}

}  // namespace bifold::detail
