#include <bifold/sort.hpp>

#include <bit>

#include "algorithms/lsh/tables.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t hashes_at_once = std::size_t{1} << 25U;
constexpr std::size_t offers_at_once = std::size_t{1} << 23U;
constexpr std::size_t rows_that_share_a_weight = 16;

}  // namespace

ProgramSpec lsh_hashes_recipe(const RecipeKey& key) {
  ProgramSpec recipe = search_recipe(kernel_file("algorithms/lsh/lsh_hashes.kernel"), key,
                                     {"minhash", "project_sparse", "project_dense"});
  recipe.define({{"ROWS_AT_ONCE", cat(rows_that_share_a_weight)}});
  return recipe;
}

ProgramSpec lsh_buckets_recipe(const RecipeKey& key) {
  return search_recipe(kernel_file("algorithms/lsh/lsh_buckets.kernel"), key,
                       {"find_reservoirs", "make_offers", "take_offers"});
}

std::size_t rows_at_once(const LshShape& shape, unsigned probes) {
  return std::min(hashes_at_once / shape.hashes_per_row(), offers_at_once / shape.tables / probes);
}

void hash_rows(Queue& queue, const LshShape& shape, const Features& rows, const Region& hashes) {
  const Builtin& kernels = search_kernels(queue, lsh_hashes_recipe);
  const auto count = static_cast<std::uint32_t>(rows.rows);
  if (shape.projections == 0) {
    run(queue, kernels[0], whole_groups(count, team_size(queue, kernels[0], 128)), rows.offsets,
        rows.columns, rows.values, rows.extent, bytes_of(shape),
        LocalArgument{shape.hashes_per_row(), sizeof(std::uint32_t)}, hashes);
  } else if (rows.sparse) {
    run(queue, kernels[1], hashes.count, rows.offsets, rows.columns, rows.values, rows.extent,
        bytes_of(shape), count, hashes);
  } else {
    const std::size_t teams = (count + rows_that_share_a_weight - 1) / rows_that_share_a_weight;
    run(queue, kernels[2], teams * shape.hashes_per_row(), rows.values, rows.extent,
        bytes_of(shape), count, hashes);
  }
}

void offer_rows(Queue& queue, LshState& index, const Region& hashes) {
  const Builtin& kernels = search_kernels(queue, lsh_buckets_recipe);
  const LshShape& shape = index.shape;
  const std::size_t rows = hashes.count / shape.hashes_per_row();
  const auto n = static_cast<std::uint32_t>(rows * shape.tables * index.options.insert_probes);
  const Span<std::uint64_t> keys = Buffer<std::uint64_t>{queue, n};
  const Span<std::uint32_t> ids = Buffer<std::uint32_t>{queue, n};
  run(queue, kernels[1], n, bytes_of(shape), hashes, index.options.insert_probes, n,
      static_cast<std::uint32_t>(index.rows), SpanAccess::region(keys), SpanAccess::region(ids));
  bifold::sort_by_key(queue, keys, ids,
                      {.end_bit = 32 + static_cast<int>(std::bit_width(shape.reservoirs))});
  run(queue, kernels[2], n, bytes_of(shape), SpanAccess::region(keys), SpanAccess::region(ids), n,
      SpanAccess::region(index.sizes), SpanAccess::region(index.ids));
  index.rows += rows;
}

Span<std::uint32_t> reservoirs_for(Queue& queue, const LshState& index, const Region& hashes) {
  const auto n = static_cast<std::uint32_t>(hashes.count / index.shape.hashes_per_table *
                                            index.options.query_probes);
  const Span<std::uint32_t> reservoirs = Buffer<std::uint32_t>{queue, n};
  run(queue, search_kernels(queue, lsh_buckets_recipe)[0], n, bytes_of(index.shape), hashes,
      index.options.query_probes, n, SpanAccess::region(reservoirs));
  return reservoirs;
}

}  // namespace bifold::detail
