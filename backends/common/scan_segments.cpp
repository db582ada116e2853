#include <algorithm>
#include <cstdint>

#include "backends/common/scan.hpp"
#include "backends/common/segments.hpp"
#include "backends/common/tune.hpp"
#include "common_kernels.hpp"
#include "hal/allocation.hpp"
#include "hal/bits.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

// Tuned on an H100.
#define walk_chunk TUNE("WCHUNK", 1024)
#define walked_alone TUNE("WALONE", 32)
constexpr std::size_t walk_threads = 256;
constexpr std::size_t walk_resident = 6;
constexpr std::size_t run_bytes = 64;
constexpr std::size_t longest_run = 8;
constexpr std::size_t chunked_from = 32768;  // below this, more launches cost more than they gain

constexpr std::size_t cpu_batch = 256;
constexpr std::size_t cpu_teams_per_core = 4;

}  // namespace

detail::RecipeKey segment_scan_key(const ScanCall& call, const Segments& segments, bool in_warps) {
  const std::size_t run =
      std::bit_floor(std::clamp<std::size_t>(run_bytes / call.fold.type.size, 2, longest_run));
  return {in_warps ? warp_size : 1, TUNE("WRUN", run), segments.offsets.element_size,
          call.output.count == 0 ? 0U : 1U,
std::bit_floor(std::clamp<std::size_t>(TUNE("WBYTES", 128) / call.fold.type.size, 1, warp_size))};
}

detail::Recipe segment_scan_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe{
      kernels::scan_segments, {}, {"total_chunks", "fold_segments"}};
  if (key[3] != 0) recipe.kernels.emplace_back("scan_chunks");
  recipe.define({{"TEAM", cat(key[0])},
                 {"RUN", cat(key[1])},
                 {"Offset", detail::word_name(key[2])},
                 {"WRITES_OUTPUT", cat(key[3])},
                 {"THREADS", cat(walk_threads)},
                 {"CHUNK", cat(walk_chunk)},
{"WALKED_ALONE", cat(walked_alone)}});
  recipe.define({{"ROWS", cat(key[4])}, {"RESIDENT", cat(TUNE("WMIN", 4))}});
  recipe.max_registers = detail::registers_for(walk_threads * TUNE("WMIN", 4));
  recipe.include(
      {kernels::fold, kernels::ptx, kernels::warp_fold, kernels::segments, kernels::walk});
  return recipe;
}

void walk_segments(Queue& queue, const ScanCall& call, const Segments& segments, bool in_warps) {
  const ScanInput input{call};
  const detail::Builtin& program = detail::builtin(
      queue, segment_scan_recipe, segment_scan_key(call, segments, in_warps), input.fusion);
  const DeviceInfo& device = queue.device().info();
  const bool on_cpu = device.kind == DeviceKind::cpu;
  const std::size_t team = in_warps ? warp_size : 1;
  const std::size_t n = call.length.capacity;
  const std::size_t places = n <= chunked_from ? 0 : detail::divide_up(n, walk_chunk);
  const detail::Scratch partials{queue, places, call.fold.type.size};

  const auto run = [&](std::size_t kernel, std::size_t teams, const auto&... arguments) {
    if (teams == 0) return;
    const std::size_t threads = on_cpu ? 1 : walk_threads;
    const std::size_t most =
        device.compute_units * (on_cpu ? cpu_teams_per_core : TUNE("WRES", walk_resident));
    const std::size_t groups = std::min(detail::divide_up(teams * team, threads), most);
    detail::run_fused(queue, program[kernel], groups_of_up_to(threads, program[kernel], groups),
                      input.fusion, input.plain, segments.offsets, partials.region(), call.length,
                      segments.count, call.fold.seed, arguments...);
  };
  const bool scans = call.output.count != 0;
  const std::uint32_t flags = scan_flags(call.inclusive, call.fold);
  run(0, places);
  run(1, segments.count.capacity, scans ? call.output : call.total, call.fold.empty, flags,
      static_cast<std::uint32_t>(on_cpu ? cpu_batch : team), bad_offsets(call.length));
  if (scans) run(2, places, call.output, call.fold.empty, flags);
}

}  // namespace bifold::backend
