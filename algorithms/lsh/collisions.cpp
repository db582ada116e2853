#include "algorithms/lsh/tables.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t local_bytes_beside_the_table = 2048;
constexpr std::size_t most_table_words = std::size_t{1} << 24U;  // of all groups
constexpr std::size_t groups_on_a_compute_unit = 8;
constexpr std::size_t counters_in_a_group = 256;

/// Two for each slot, as in lsh_collisions.kernel.
std::size_t table_words(std::size_t candidates) { return 2 * (candidates + (candidates / 2) + 1); }

}  // namespace

ProgramSpec lsh_collisions_recipe(const RecipeKey& key) {
  return search_recipe(kernel_file("algorithms/lsh/lsh_collisions.kernel"), key,
                       {"count_collisions"});
}

void match_by_collisions(Queue& queue, const LshState& index, const Region& hashes,
                         std::uint64_t first_id, const MatchSpans& matches) {
  const DeviceInfo& device = queue.device().info();
  const std::size_t queries = matches.counts.size();
  const std::uint32_t lists = index.shape.tables * index.options.query_probes;
  const std::size_t words = table_words(std::size_t{lists} * index.shape.reservoir_size);
  const bool local =
      (words * sizeof(std::uint32_t)) + local_bytes_beside_the_table <= device.local_memory_bytes;
  const std::size_t groups = local ? queries
                                   : std::min({queries, most_table_words / words,
                                               groups_on_a_compute_unit * device.compute_units});

  const Span<std::uint32_t> reservoirs = reservoirs_for(queue, index, hashes);
  const Scratch tables{queue, local ? 0 : groups * words, sizeof(std::uint32_t)};
  const Span<std::uint64_t> kept = Buffer<std::uint64_t>{queue, queries * matches.k};
  const KernelState& kernel = search_kernels(queue, lsh_collisions_recipe, local).front();
  run(queue, kernel, whole_groups(groups, team_size(queue, kernel, counters_in_a_group)),
      bytes_of(index.shape), SpanAccess::region(index.sizes), SpanAccess::region(index.ids),
      SpanAccess::region(reservoirs), lists, static_cast<std::uint32_t>(queries), first_id,
      key_bytes(lists, index.rows), static_cast<std::uint32_t>(matches.k),
      LocalArgument{local ? words : 1, sizeof(std::uint32_t)}, tables.region(),
      SpanAccess::region(kept));
  finish_matches(queue, kept, lists, matches);
}

}  // namespace bifold::detail
