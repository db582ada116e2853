#include <bifold/sort.hpp>

#include <bit>

#include "algorithms/lsh/programs.hpp"
#include "algorithms/lsh/tables.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

std::size_t rows_at_once(const LshShape& shape, unsigned probes) {
  return std::min(lsh_tuning::hashes_at_once / shape.hashes_per_row(),
                  lsh_tuning::insertions_at_once / shape.tables / probes);
}

void hash_rows(Queue& queue, const LshShape& shape, const Features& rows, const Span<u32>& hashes) {
  const InternalProgram& program =
      internal_program(queue, LshHashesVariant{.serial_groups = has_serial_groups(queue)});
  if (shape.projections == 0) {
    const auto minhash = feature_kernel<LshShape, LocalMemory<u32>, Span<u32>>(program, "minhash");
    minhash(queue, cooperative_groups(queue, minhash, rows.rows, lsh_tuning::minhash_group_size),
            rows.offsets, rows.columns, rows.values, rows.extent, shape,
            LocalMemory<u32>{shape.hashes_per_row()}, hashes);
  } else if (rows.sparse) {
    const auto project = feature_kernel<LshShape, u32, Span<u32>>(program, "project_sparse");
    project(queue, hashes.size(), rows.offsets, rows.columns, rows.values, rows.extent, shape,
            rows.rows, hashes);
  } else {
    const auto project =
        program.kernel<Span<const f32>, u64, LshShape, u32, Span<u32>>("project_dense");
    project(queue, divide_up(rows.rows, lsh_tuning::dense_rows_per_item) * shape.hashes_per_row(),
            rows.values, rows.extent, shape, rows.rows, hashes);
  }
}

void insert_rows(Queue& queue, LshState& index, const Span<const u32>& hashes) {
  const InternalProgram& program = internal_program(queue, LshBucketsVariant{});
  const auto make_insertions =
      program.kernel<LshShape, Span<const u32>, u32, u32, u32, Span<u64>, Span<u32>>(
          "make_insertions");
  const auto merge_insertions =
      program.kernel<LshShape, Span<const u64>, Span<const u32>, u32, Span<u32>, Span<u32>>(
          "merge_insertions");

  const LshShape& shape = index.shape;
  const std::size_t rows = hashes.size() / shape.hashes_per_row();
  const std::size_t n = rows * shape.tables * index.options.insert_probes;
  const Span<u64> keys = Buffer<u64>{queue, n};
  const Span<u32> ids = Buffer<u32>{queue, n};
  make_insertions(queue, n, shape, hashes, index.options.insert_probes, n, index.rows, keys, ids);
  bifold::sort_by_key(queue, keys, ids,
                      {.end_bit = 32 + static_cast<int>(std::bit_width(shape.reservoirs))});
  merge_insertions(queue, n, shape, keys, ids, n, index.sizes, index.ids);
  index.rows += rows;
}

Span<u32> reservoirs_for(Queue& queue, const LshState& index, const Span<const u32>& hashes) {
  const std::size_t n = hashes.size() / index.shape.hashes_per_table * index.options.query_probes;
  const Span<u32> reservoirs = Buffer<u32>{queue, n};
  const auto find_reservoirs =
      internal_program(queue, LshBucketsVariant{})
          .kernel<LshShape, Span<const u32>, u32, u32, Span<u32>>("find_reservoirs");
  find_reservoirs(queue, n, index.shape, hashes, index.options.query_probes, n, reservoirs);
  return reservoirs;
}

}  // namespace bifold::detail
