#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/segments.hpp"
#include "algorithms/segmented/sort.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr unsigned group_digit_bits = 8;

// Tuned on an H100, within the 48 KiB of local memory that NVIDIA's OpenCL allows.
constexpr std::size_t network_threads = 256;
constexpr std::size_t network_items = 8;
constexpr std::size_t network_resident = 6;
constexpr std::size_t longest_in_warp = warp_size * network_items;
constexpr SweepShape small_group{.threads = 256, .items = 8, .resident = 5};
constexpr SweepShape narrow_group{.threads = 512, .items = 12, .resident = 2};
constexpr SweepShape wide_group{.threads = 384, .items = 8, .resident = 2};
constexpr std::size_t longest_in_small_group = small_group.threads * small_group.items;
constexpr std::size_t longest_in_one_group = 8192;

const SweepShape& large_group(const SortCall& call) {
  return call.key.size == 8 ? wide_group : narrow_group;
}

// With no list, one group sorts all the keys.
void sort_listed(Queue& queue, const SortCall& call, const RadixPasses& passes,
                 const KernelState& kernel, const SweepShape& shape, const Region& list,
                 const Region& counters) {
  const std::size_t groups =
      std::clamp<std::size_t>(list.count, 1, shape.resident * queue.device().info().compute_units);
  const RadixPasses::Arrays home = passes.from(0);
  const RadixPasses::Arrays spare = passes.to(0);
  run(queue, kernel, whole_groups(groups, shape.threads), home.keys, spare.keys, home.values,
      spare.values, list, counters, static_cast<std::uint32_t>(list.count), call.length,
      passes.flip(), call.begin_bit, call.end_bit);
}

const KernelState& group_kernel(Queue& queue, const SortCall& call, const SweepShape& shape) {
  return builtin(queue, group_sort_recipe, group_sort_key(call, shape)).front();
}

}  // namespace

RecipeKey group_sort_key(const SortCall& call, const SweepShape& shape) {
  const RecipeKey radix = radix_key(call);
  return {radix[0], radix[1], radix[2], radix[3], shape.threads, shape.items, shape.resident};
}

RecipeKey group_sort_key(const SortCall& call) { return group_sort_key(call, large_group(call)); }

ProgramSpec group_sort_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/sort/nvidia/group_sort.kernel"), key,
                                    group_digit_bits, {"sort_listed"});
  recipe.define({{"THREADS", cat(key[4])},
                 {"ITEMS", cat(key[5])},
                 {"RESIDENT", cat(key[6])},
                 {"Count", "u32"}});
  recipe.max_registers = registers_for(key[4] * key[6]);
  return recipe;
}

void sort_long_stretches(Queue& queue, const SortCall& call, const RadixPasses& passes,
                         const Region& list, const Region& counters) {
  const SweepShape& shape = large_group(call);
  sort_listed(queue, call, passes, group_kernel(queue, call, shape), shape, list, counters);
}

bool suits_one_group(const SortCall& call) {
  const std::size_t bytes = call.keys.bytes() + (call.values ? call.values->bytes() : 0);
  return call.keys.count <= longest_in_one_group && bytes <= 16 * longest_in_one_group;
}

void sort_in_one_group(Queue& queue, const SortCall& call) {
  sort_long_stretches(queue, call, {queue, call, group_digit_bits}, {}, {});
}

RecipeKey warp_sort_key(const SortCall& call, const Segments& segments) {
  const RecipeKey radix = radix_key(call);
  const bool ties_look_alike = call.key.kind != Kind::floating && !call.values &&
                               call.end_bit - call.begin_bit == 8 * call.key.size;
  return {radix[0],
          radix[1],
          radix[2],
          radix[3],
          segments.offsets.element_size,
          ties_look_alike ? 1U : 0U};
}

ProgramSpec warp_sort_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/segmented/nvidia/warp_sort.kernel"),
                                    key, group_digit_bits, {"sort_short"});
  recipe.define({{"Offset", word_name(key[4])},
                 {"TIES_LOOK_ALIKE", cat(key[5])},
                 {"THREADS", cat(network_threads)},
                 {"ITEMS", cat(network_items)},
                 {"LONGEST_MEDIUM", cat(longest_in_small_group)}});
  return recipe;
}

void sort_segments_by_length(Queue& queue, const SortCall& call, const Segments& segments) {
  const KernelState& in_warps =
      builtin(queue, warp_sort_recipe, warp_sort_key(call, segments)).front();
  const KernelState& in_small_groups = group_kernel(queue, call, small_group);
  const KernelState& in_large_groups = group_kernel(queue, call, large_group(call));

  // The list of medium segments, that of long ones, and for each its length and a ticket.
  const std::size_t n = call.keys.count;
  const std::size_t medium_room = std::min(segments.count.capacity, n / longest_in_warp);
  const std::size_t long_room = std::min(segments.count.capacity, n / longest_in_small_group);
  const RadixPasses passes{queue, call, group_digit_bits};
  const Scratch scratch{queue, medium_room + long_room + 2, 2 * sizeof(std::uint32_t)};
  const Region counters = slice(scratch.region(), 0, 2);
  const Region medium = slice(scratch.region(), 2, medium_room);
  const Region longer = slice(scratch.region(), 2 + medium_room, long_room);
  fill(queue, counters, bytes_of(std::uint64_t{0}));

  const std::size_t groups =
      std::min(divide_up(segments.count.capacity * warp_size, network_threads),
               network_resident * queue.device().info().compute_units);
  run(queue, in_warps, whole_groups(groups, network_threads), call.keys, passes.from(0).values,
      segments.offsets, medium, longer, counters, static_cast<std::uint32_t>(medium_room),
      static_cast<std::uint32_t>(long_room), call.length, segments.count, passes.flip(),
      passes.sorted_bits(), bad_offsets(call.length));
  if (passes.count() == 0 || medium_room == 0) return;
  sort_listed(queue, call, passes, in_small_groups, small_group, medium, slice(counters, 0, 1));
  if (long_room == 0) return;
  sort_listed(queue, call, passes, in_large_groups, large_group(call), longer,
              slice(counters, 1, 1));
}

}  // namespace bifold::detail
