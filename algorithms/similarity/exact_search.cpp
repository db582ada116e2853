#include "algorithms/similarity/exact_search.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>

#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

namespace tuning = similarity_tuning;

/// It scores a chunk of rows, and offers them to the lists of running_top.kernel.
using OfferKernel = PairKernel<u32, u64, u32, u32, Span<const u32>, Span<u32>, Span<u64>, u32>;

std::size_t first_chunk(std::size_t k) { return std::max(tuning::first_rows, 2 * k); }

/// Searches the first `rows` in chunks, and cuts the lists after each. A list has room for a whole
/// chunk, so no order of the rows can overflow it. Chunks start small, because nearly every row
/// beats the first thresholds. The large ones are multiples of `unit`.
Span<u64> search_in_chunks(Queue& queue, const ExactSearch& search, std::size_t rows,
                           std::size_t unit, const OfferKernel& offer, const auto& range_for) {
  const auto cut_lists =
      matches_program(queue).kernel<Span<u32>, Span<u32>, Span<u64>, u32, u32, u32, Span<u64>>(
          "cut_lists");
  const std::size_t queries = search.queries.rows;
  const std::size_t k = search.k;
  const std::size_t capacity = std::min(tuning::listed_keys_at_once / queries, k + rows);
  const Span<u32> thresholds = scratch_span<u32>(queue, queries);
  const Span<u32> lengths = scratch_span<u32>(queue, queries);
  const Span<u64> lists = scratch_span<u64>(queue, queries * capacity);
  const Span<u64> kept = scratch_span<u64>(queue, queries * k);
  bifold::fill(queue, thresholds, ~0U);
  bifold::fill(queue, lengths, 0U);

  std::size_t seen = 0;
  do {
    std::size_t chunk =
        std::min(std::max(first_chunk(k), tuning::chunk_growth * seen), capacity - k);
    if (chunk > unit && chunk < rows - seen) chunk -= chunk % unit;
    chunk = std::min(chunk, rows - seen);
    offer(queue, range_for(chunk), search.data, search.queries, queries, search.first_id, seen,
          chunk, thresholds, lengths, lists, capacity);
    cut_lists(queue, cooperative_groups(queue, cut_lists, queries, tuning::selection_group_size),
              thresholds, lengths, lists, capacity, key_bytes(~0U, search.data.rows), k, kept);
    seen += chunk;
  } while (seen < rows);
  return kept;
}

Span<u64> search_by_pairs(Queue& queue, const ExactSearch& search, std::size_t rows) {
  const OfferKernel offer{internal_program(queue, PairsVariant{search.scoring}), "offer_pairs"};
  return search_in_chunks(queue, search, rows, 1, offer,
                          [&](std::size_t chunk) { return Range{chunk * search.queries.rows}; });
}

bool is_in_quads(const Features& rows) {
  return rows.extent % 4 == 0 && SpanAccess::region(rows.values).offset % sizeof(f32x4) == 0;
}

Span<u64> search_by_tiles(Queue& queue, const ExactSearch& search) {
  const DeviceInfo& device = queue.device().info();
  DenseTilesVariant variant{
      .scoring = search.scoring,
      .shape = search.scoring.serial_groups ? tuning::cpu_tile : tuning::gpu_tile,
      .in_quads = is_in_quads(search.data) && is_in_quads(search.queries)};
  DenseTileShape& shape = variant.shape;
  const auto kernel = [&] { return OfferKernel{internal_program(queue, variant), "offer_tiles"}; };
  // A device may allow only smaller groups, at least of a kernel with this many registers.
  while (shape.threads() > device.max_group_size ||
         shape.threads() > group_size_up_to(shape.threads(), queue, kernel().kernel()))
    shape.side /= 2;

  // A chunk's groups should fill the device a whole number of times.
  const std::size_t query_tiles = divide_up(search.queries.rows, shape.tile());
  const std::size_t wave =
      std::max<std::size_t>(device.compute_units * shape.resident / query_tiles, 1);
  return search_in_chunks(
      queue, search, search.data.rows, wave * shape.tile(), kernel(), [&](std::size_t chunk) {
        return whole_groups(query_tiles * divide_up(chunk, shape.tile()), shape.threads());
      });
}

}  // namespace

std::size_t queries_at_once(const Features& data, std::size_t k) {
  const std::size_t chunk = std::min(data.sparse ? first_chunk(k) : tuning::least_chunk, data.rows);
  return std::bit_floor(tuning::listed_keys_at_once / std::max(k + chunk, 8 * k));
}

Span<u64> best_keys(Queue& queue, const ExactSearch& search) {
  const std::size_t rows = search.data.rows;
  if (search.queries.rows <= tuning::few_queries) return search_by_pairs(queue, search, rows);
  if (!search.data.sparse) return search_by_tiles(queue, search);
  const std::size_t first_rows = std::min(first_chunk(search.k), rows);
  const Span<u64> kept = search_by_pairs(queue, search, first_rows);
  if (first_rows < rows) search_postings(queue, search, first_rows, kept);
  return kept;
}

}  // namespace bifold::detail
