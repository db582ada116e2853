#include <bifold/neighbors.hpp>

#include "algorithms/spatial/geometry/items.hpp"
#include "algorithms/spatial/neighbors/cells.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "hal/launch/typed_launch.hpp"

namespace bifold {
namespace detail {
namespace {

/// Counts the rows if `indices` is empty, and otherwise lists them.
void find_neighbor_rows(Queue& queue, const NeighborGrid& grid, const Items& queries,
                        std::size_t rows, const Span<u64>& offsets, const Span<u32>& indices) {
  const InternalProgram& program = internal_program(queue, NeighborRowsVariant{});
  if (indices.empty()) {
    const auto count =
        program.kernel<NeighborGrid, Span<const f32>, u32, u32, Span<u64>>("count_rows");
    count(queue, rows, grid, queries.numbers(), queries.stride, rows, offsets);
  } else {
    const auto list =
        program.kernel<NeighborGrid, Span<const f32>, u32, u32, Span<const u64>, Span<u32>, u64>(
            "list_rows");
    list(queue, rows, grid, queries.numbers(), queries.stride, rows, offsets, indices,
         indices.size());
  }
}

/// With no `points`, the rows are those of the grid's own.
RowLister lister_for(const Checks& check, Queue& queue, const NeighborGrid& grid,
                     const PointSpan* points, const NeighborOptions& options) {
  const Items queries = points != nullptr ? GeometryAccess::items(*points) : Items{};
  check.on_device(GridAccess::named(grid));
  check_items(check, "the point span", queries);
  const std::size_t rows = points != nullptr ? queries.count() : grid.size();
  return {
      .check = check,
      .queue = queue,
      .rows = rows,
      .columns = grid.size(),
      .ascending = options.ascending,
      .launch = [&queue, &grid, queries, rows](const Span<u64>& offsets, const Span<u32>& indices) {
        find_neighbor_rows(queue, grid, queries, rows, offsets, indices);
      }};
}

}  // namespace
}  // namespace detail

CompressedRows neighbors(Queue& queue, const NeighborGrid& grid, const NeighborOptions& options) {
  const detail::Checks check{"neighbors", queue};
  return detail::lister_for(check, queue, grid, nullptr, options).awaited();
}

CompressedRows neighbors(Queue& queue, const NeighborGrid& grid, const PointSpan& points,
                         const NeighborOptions& options) {
  const detail::Checks check{"neighbors", queue};
  return detail::lister_for(check, queue, grid, &points, options).awaited();
}

void neighbors(Queue& queue, const NeighborGrid& grid, const Span<std::uint64_t>& offsets,
               const Span<std::uint32_t>& indices, const NeighborOptions& options) {
  const detail::Checks check{"neighbors", queue};
  detail::lister_for(check, queue, grid, nullptr, options).into(offsets, indices, {});
}

void neighbors(Queue& queue, const NeighborGrid& grid, const PointSpan& points,
               const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
               const NeighborOptions& options) {
  const detail::Checks check{"neighbors", queue};
  detail::lister_for(check, queue, grid, &points, options)
      .into(offsets, indices, detail::GeometryAccess::items(points).words);
}

}  // namespace bifold
