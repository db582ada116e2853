#include "algorithms/lsh/programs.hpp"
#include "algorithms/lsh/tables.hpp"

namespace bifold::detail {
namespace {

/// Two for each slot, as in lsh_collisions.kernel.
std::size_t table_words(std::size_t candidates) { return 2 * (candidates + (candidates / 2) + 1); }

}  // namespace

void match_by_collisions(Queue& queue, const LshState& index, const Span<const u32>& hashes,
                         std::uint64_t first_id, const MatchSpans& matches) {
  const DeviceInfo& device = queue.device().info();
  const std::size_t queries = matches.counts.size();
  const std::uint32_t lists = index.shape.tables * index.options.query_probes;
  const std::size_t words = table_words(std::size_t{lists} * index.shape.reservoir_size);
  const bool local = (words * sizeof(std::uint32_t)) + lsh_tuning::local_bytes_beside_the_table <=
                     device.local_memory_bytes;
  const std::size_t groups =
      local ? queries
            : std::min({queries, lsh_tuning::most_global_table_words / words,
                        lsh_tuning::global_tables_per_compute_unit * device.compute_units});

  const Span<std::uint32_t> reservoirs = reservoirs_for(queue, index, hashes);
  const Span<u32> global_tables = scratch_span<u32>(queue, local ? 0 : groups * words);
  const Span<u64> kept = Buffer<u64>{queue, queries * matches.k};
  const LshCollisionsVariant variant{.serial_groups = has_serial_groups(queue),
                                     .local_table = local};
  const auto count_collisions =
      internal_program(queue, variant)
          .kernel<LshShape, Span<const u32>, Span<const u32>, Span<const u32>, u32, u32, u64, u32,
                  u32, LocalMemory<u32>, Span<u32>, Span<u64>>("count_collisions");
  count_collisions(
      queue, cooperative_groups(queue, count_collisions, groups, lsh_tuning::collision_group_size),
      index.shape, index.sizes, index.ids, reservoirs, lists, queries, first_id,
      key_bytes(lists, index.rows), matches.k, LocalMemory<u32>{local ? words : 1}, global_tables,
      kept);
  finish_matches(queue, kept, {.most_collisions = lists}, matches);
}

}  // namespace bifold::detail
