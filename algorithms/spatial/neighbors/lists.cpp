#include <bifold/neighbors.hpp>

#include "algorithms/spatial/geometry/items.hpp"
#include "algorithms/spatial/neighbors/cells.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold {
namespace detail {
namespace {

/// With no `points`, the rows are those of the grid's own.
RowLister lister_for(const Checks& check, Queue& queue, const NeighborGrid& grid,
                     const PointSpan* points, const NeighborOptions& options) {
  const Items queries = points != nullptr ? GeometryAccess::items(*points) : Items{};
  check.on_device(GridAccess::named(grid));
  check_items(check, "the point span", queries);
  const std::size_t rows = points != nullptr ? queries.count() : grid.size();
  return {check,
          queue,
          rows,
          grid.size(),
          options.ascending,
          [&queue, &grid, queries, rows](const Region& offsets, const Region& indices) {
            const Builtin& kernels = builtin(queue, neighbor_rows_recipe, {});
            const auto launch_over_rows = [&](const KernelState& kernel, const auto&... more) {
              run(queue, kernel, rows, ArgumentTraits<NeighborGrid>::erase(grid), queries.words,
                  queries.stride, static_cast<std::uint32_t>(rows), offsets, more...);
            };
            indices.count == 0 ? launch_over_rows(kernels[0])
                               : launch_over_rows(kernels[1], indices, indices.count);
          }};
}

}  // namespace

ProgramSpec neighbor_rows_recipe(const RecipeKey& /*key*/) {
  return {kernel_file("algorithms/spatial/neighbors/neighbor_rows.kernel"),
          {},
          {"count_rows", "list_rows"}};
}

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
