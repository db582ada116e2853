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
using detail::Region;

// Tuned on an H100.
constexpr std::size_t walk_chunk = 1024;
constexpr std::size_t walk_threads = 256;
constexpr std::size_t walk_resident = 6;
constexpr std::size_t run_bytes = 64;
constexpr std::size_t longest_run = 8;
constexpr std::size_t listed_from = 32768;  // below this, more launches cost more than they gain

constexpr std::size_t chunk_record_bytes = 32;
constexpr std::size_t cpu_batch = 256;
constexpr std::size_t cpu_teams_per_core = 4;

}  // namespace

detail::RecipeKey segment_scan_key(const ScanCall& call, const Segments& segments, bool in_warps) {
  const std::size_t run =
      std::bit_floor(std::clamp<std::size_t>(run_bytes / call.fold.type.size, 2, longest_run));
  return {in_warps ? warp_size : 1, TUNE("WRUN", run), segments.offsets.element_size,
          call.output.count == 0 ? 0U : 1U};
}

detail::Recipe segment_scan_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe{
      kernels::scan_segments, {}, {"fold_segments", "total_chunks", "fold_totals"}};
  if (key[3] != 0) recipe.kernels.emplace_back("scan_chunks");
  recipe.define({{"TEAM", cat(key[0])},
                 {"RUN", cat(key[1])},
                 {"Offset", detail::word_name(key[2])},
                 {"WRITES_OUTPUT", cat(key[3])},
                 {"THREADS", cat(walk_threads)},
                 {"CHUNK", cat(walk_chunk)}});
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
  const auto run = [&](std::size_t kernel, std::size_t teams, const auto&... arguments) {
    const std::size_t threads = on_cpu ? 1 : walk_threads;
    const std::size_t most =
        device.compute_units * (on_cpu ? cpu_teams_per_core : TUNE("WRES", walk_resident));
    const std::size_t groups = std::min(detail::divide_up(teams * team, threads), most);
    detail::run_fused(queue, program[kernel], groups_of_up_to(threads, program[kernel], groups),
                      input.fusion, input.plain, arguments...);
  };

  // A listed segment has more than one chunk, so at least half of its chunks are whole.
  const std::size_t n = call.length.capacity;
  const std::size_t room = n <= listed_from ? 0 : 2 * (n / walk_chunk);
  const detail::Scratch chunk_memory{queue, room, chunk_record_bytes};
  const detail::Scratch partial_memory{queue, room, call.fold.type.size};
  const detail::Scratch used_memory{queue, room == 0 ? 0U : 1U, sizeof(std::uint32_t)};
  const Region& chunks = chunk_memory.region();
  const Region& partials = partial_memory.region();
  const Region& used = used_memory.region();
  detail::fill(queue, used, detail::bytes_of(std::uint32_t{0}));

  const detail::Fold& fold = call.fold;
  const std::uint32_t flags = scan_flags(call.inclusive, fold);
  run(0, segments.count.capacity, call.output, call.total, segments.offsets, chunks, used,
      static_cast<std::uint32_t>(room), call.length, segments.count,
      static_cast<std::uint32_t>(on_cpu ? cpu_batch : team), fold.seed, fold.empty, flags,
      bad_offsets(call.length));
  if (room == 0) return;
  run(1, room, chunks, used, partials, fold.seed);
  run(2, room, call.total, chunks, used, partials, fold.seed, flags);
  if (call.output.count == 0) return;
  run(3, room, call.output, chunks, used, partials, fold.seed, fold.empty, flags);
}

}  // namespace bifold::backend
