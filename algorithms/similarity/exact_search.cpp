#include "algorithms/similarity/exact_search.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <functional>
#include <optional>

#include "algorithms/similarity/nvidia/half_filter.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

namespace tuning = similarity_tuning;

/// Some consecutive rows, and the lists of running_top.kernel to which they are offered.
struct Chunk {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  Span<u32> thresholds;
  Span<u32> lengths;
  Span<u64> lists;
  std::size_t capacity = 0;
};

/// It scores pairs of a chunk and offers them. It takes a search, a chunk, and then `More`.
template <class... More>
struct OfferKernel
    : PairKernel<u32, u64, u32, u32, Span<const u32>, Span<u32>, Span<u64>, u32, More...> {
  void launch(Queue& queue, const Range& range, const ExactSearch& search, const Chunk& chunk,
              const auto&... more) const {
    (*this)(queue, range, search.data, search.queries, search.queries.rows, search.first_id,
            chunk.first_row, chunk.rows, chunk.thresholds, chunk.lengths, chunk.lists,
            chunk.capacity, more...);
  }
};

struct ChunkSizes {
  std::size_t most = ~std::size_t{0};
  std::size_t unit = 1;  ///< Large chunks are multiples of it.
};

std::size_t first_chunk(std::size_t k) { return std::max(tuning::first_rows, 2 * k); }

/// Calls `offer` for chunks of the first `rows`, and cuts the lists after each. A list has room for
/// a whole chunk, so no order of the rows can overflow it. Chunks start small, because nearly every
/// row beats the first thresholds.
Span<u64> search_in_chunks(Queue& queue, const ExactSearch& search, std::size_t rows,
                           const ChunkSizes& sizes,
                           const std::function<void(const Chunk&)>& offer) {
  const auto cut_lists =
      matches_program(queue).kernel<Span<u32>, Span<u32>, Span<u64>, u32, u32, u32, Span<u64>>(
          "cut_lists");
  const std::size_t queries = search.queries.rows;
  const std::size_t k = search.k;
  const std::size_t capacity =
      std::min(tuning::listed_keys_at_once / queries, k + std::min(rows, sizes.most));
  Chunk chunk{.thresholds = scratch_span<u32>(queue, queries),
              .lengths = scratch_span<u32>(queue, queries),
              .lists = scratch_span<u64>(queue, queries * capacity),
              .capacity = capacity};
  const Span<u64> kept = scratch_span<u64>(queue, queries * k);
  bifold::fill(queue, chunk.thresholds, ~0U);
  bifold::fill(queue, chunk.lengths, 0U);
  do {
    const std::size_t left = rows - chunk.first_row;
    const std::size_t wanted =
        std::min(std::max(first_chunk(k), tuning::chunk_growth * chunk.first_row), capacity - k);
    chunk.rows = wanted >= left ? left : wanted - (wanted > sizes.unit ? wanted % sizes.unit : 0);
    offer(chunk);
    cut_lists(queue, cooperative_groups(queue, cut_lists, queries, tuning::cutting_group_size),
              chunk.thresholds, chunk.lengths, chunk.lists, capacity,
              key_bytes(~0U, search.data.rows), k, kept);
    chunk.first_row += chunk.rows;
  } while (chunk.first_row < rows);
  return kept;
}

Span<u64> search_by_pairs(Queue& queue, const ExactSearch& search, std::size_t rows) {
  const OfferKernel<> offer_pairs{
      {internal_program(queue, PairsVariant{search.scoring}), "offer_pairs"}};
  return search_in_chunks(queue, search, rows, {}, [&](const Chunk& chunk) {
    offer_pairs.launch(queue, chunk.rows * search.queries.rows, search, chunk);
  });
}

void offer_survivors(Queue& queue, const ExactSearch& search, const Chunk& chunk,
                     const Survivors& survivors) {
  const OfferKernel<Span<const u32>, u32, Span<const u32x2>> offer{
      {internal_program(queue, PairsVariant{search.scoring}), "offer_survivors"}};
  offer.launch(queue, tuning::scoring_items_per_compute_unit * queue.device().info().compute_units,
               search, chunk, survivors.count, survivors.pairs.size(), survivors.pairs);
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
  const auto kernel = [&] {
    return OfferKernel<Span<const u32>, u32>{{internal_program(queue, variant), "offer_tiles"}};
  };
  // A device may allow only smaller groups, at least of a kernel with this many registers.
  while (shape.threads() > device.max_group_size ||
         shape.threads() > group_size_up_to(shape.threads(), queue, kernel().kernel()))
    shape.side /= 2;

  // A chunk's groups should fill the device a whole number of times.
  const std::size_t query_tiles = divide_up(search.queries.rows, shape.tile());
  const std::size_t wave =
      std::max<std::size_t>(device.compute_units * shape.resident / query_tiles, 1);
  ChunkSizes sizes{.unit = wave * shape.tile()};
  std::optional<HalfFilter> filter;
  if (HalfFilter::suits(queue, search)) {
    filter.emplace(queue, search);
    sizes.most = HalfFilter::most_rows(search);
  }
  const auto offer_tiles = kernel();
  return search_in_chunks(queue, search, search.data.rows, sizes, [&](const Chunk& chunk) {
    Survivors survivors;
    if (filter && chunk.first_row != 0) {
      survivors = filter->filter(chunk.first_row, chunk.rows, chunk.thresholds);
      offer_survivors(queue, search, chunk, survivors);
    }
    offer_tiles.launch(
        queue, whole_groups(query_tiles * divide_up(chunk.rows, shape.tile()), shape.threads()),
        search, chunk, survivors.count, survivors.pairs.size());
  });
}

}  // namespace

std::size_t queries_at_once(const Features& data, std::size_t k) {
  const std::size_t chunk = std::min(data.sparse ? first_chunk(k) : tuning::least_chunk, data.rows);
  return std::bit_floor(tuning::listed_keys_at_once / std::max(k + chunk, 8 * k));
}

Span<u64> best_keys(Queue& queue, const ExactSearch& search) {
  const std::size_t rows = search.data.rows;
  const std::size_t few =
      search.data.sparse ? tuning::few_sparse_queries : tuning::few_dense_queries;
  if (search.queries.rows <= few) return search_by_pairs(queue, search, rows);
  if (!search.data.sparse) return search_by_tiles(queue, search);
  const std::size_t first_rows = std::min(first_chunk(search.k), rows);
  const Span<u64> kept = search_by_pairs(queue, search, first_rows);
  if (first_rows < rows) search_postings(queue, search, first_rows, kept);
  return kept;
}

}  // namespace bifold::detail
