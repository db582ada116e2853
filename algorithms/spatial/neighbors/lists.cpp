#include <bifold/neighbors.hpp>

#include "algorithms/spatial/geometry/items.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {

template <>
struct ArgumentTraits<GridState> {
  static constexpr Parameter parameter{Passing::view, {}, "Grid"};
  static Argument erase(const GridState& grid) { return grid.view(); }
};

namespace {

/// With no `points`, the rows are those of the grid's own.
template <class Real>
RowLister neighbor_lister(const Checks& check, Queue& queue, const GridState& grid,
                          std::size_t dimensions, const Packed<Real>* points,
                          const NeighborOptions& options) {
  const Items queries = points != nullptr ? items_of(*points) : Items{};
  check.on_device(named("the grid", grid.storage));
  check_items(check, "the point span", queries);
  const std::size_t rows = points != nullptr ? queries.count() : grid.order.size();

  const auto launch = [&check, &queue, &grid, dimensions, queries, rows](const Span<u64>& offsets,
                                                                         const Span<u32>& indices) {
    using Numbers = Span<const Real>;
    const InternalProgram& program =
        internal_program(queue, NeighborRowsVariant{{dimensions, sizeof(Real)}});
    const ItemLength length = length_of(check, queue, queries);
    if (indices.empty()) {
      program.kernel<GridState, Numbers, u32, ItemLength, u32, Span<u64>>("count_rows")(
          queue, rows, grid, queries.numbers<Real>(), queries.stride, length, rows, offsets);
    } else {
      program.kernel<GridState, Numbers, u32, ItemLength, u32, Span<const u64>, Span<u32>, u64>(
          "list_rows")(queue, rows, grid, queries.numbers<Real>(), queries.stride, length, rows,
                       offsets, indices, indices.size());
    }
  };
  return {.check = check,
          .queue = queue,
          .rows = rows,
          .columns = grid.order.size(),
          .ascending = options.ascending,
          .launch = launch};
}

}  // namespace

template <class Real>
CompressedRows GridCalls<Real>::rows(Queue& queue, const GridState& grid, std::size_t dimensions,
                                     const Packed<Real>* points, const NeighborOptions& options) {
  const Checks check{"neighbors", queue};
  return neighbor_lister(check, queue, grid, dimensions, points, options).awaited();
}

template <class Real>
void GridCalls<Real>::rows(Queue& queue, const GridState& grid, std::size_t dimensions,
                           const Packed<Real>* points, const Span<u64>& offsets,
                           const Span<u32>& indices, const NeighborOptions& options) {
  const Checks check{"neighbors", queue};
  const Items queries = points != nullptr ? items_of(*points) : Items{};
  const Named count{"the count of a counted span", queries.device_count};
  check.disjoint(count, named("the offset span", offsets));
  check.disjoint(count, named("the index span", indices));
  neighbor_lister(check, queue, grid, dimensions, points, options)
      .into(offsets, indices, queries.words);
}

template CompressedRows GridCalls<float>::rows(Queue&, const GridState&, std::size_t,
                                               const Packed<float>*, const NeighborOptions&);
template void GridCalls<float>::rows(Queue&, const GridState&, std::size_t, const Packed<float>*,
                                     const Span<u64>&, const Span<u32>&, const NeighborOptions&);
template CompressedRows GridCalls<double>::rows(Queue&, const GridState&, std::size_t,
                                                const Packed<double>*, const NeighborOptions&);
template void GridCalls<double>::rows(Queue&, const GridState&, std::size_t, const Packed<double>*,
                                      const Span<u64>&, const Span<u32>&, const NeighborOptions&);

}  // namespace bifold::detail
