#include <bifold/neighbors.hpp>
#include <bifold/sort.hpp>

#include <bit>

#include "algorithms/spatial/geometry/items.hpp"
#include "algorithms/spatial/neighbors/cells.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold {
namespace detail {
namespace {

static_assert(sizeof(Cells) % sizeof(u32x4) == 0, "the points that follow are read as quads");

constexpr std::size_t point_limit = std::size_t{1} << 30U;

constexpr std::size_t order_offset(std::size_t n) { return sizeof(Cells) + (n * sizeof(u32x4)); }
constexpr std::size_t starts_offset(std::size_t n) {
  return order_offset(n) + (n * sizeof(std::uint32_t));
}

/// The storage is written last, once nothing more can fail.
void sort_into(Queue& queue, const Items& points, const Cells& cells,
               const Span<std::byte>& storage) {
  const Builtin& kernels = builtin(queue, grid_build_recipe, {});
  const auto n = static_cast<std::uint32_t>(points.count());
  const Scratch slots{queue, n, sizeof(std::uint32_t)};
  const Scratch order{queue, n, sizeof(std::uint32_t)};
  run(queue, kernels[0], n, points.words, points.stride, n, bytes_of(cells), slots.region(),
      order.region());
  sort(queue, type_of<std::uint32_t>, {slots.region()}, List{order.region()},
       {.end_bit = static_cast<int>(std::bit_width(cells.slots))});

  const Region all = SpanAccess::region(storage);
  const std::size_t starts = std::size_t{cells.slots} + 1;
  run(queue, kernels[1], n, points.words, points.stride, n, bytes_of(cells), order.region(), all,
      slice(all, sizeof(Cells), n * sizeof(u32x4)),
      slice(all, order_offset(n), n * sizeof(std::uint32_t)));
  run(queue, kernels[2], starts, slots.region(), n, cells.slots,
      slice(all, starts_offset(n), starts * sizeof(std::uint32_t)));
}

void build_grid(const Checks& check, Queue& queue, NeighborGrid& grid, const Items& points,
                float radius, const NeighborGridOptions& options) {
  check.on_device(GridAccess::named(grid));
  check_items(check, "the point span", points);
  const std::size_t n = points.count();
  if (n >= point_limit)
    check.refuse("there are ", n, " points, but a grid takes fewer than 2^30; build several");
  const Cells cells = cells_for(check, n, radius, options);

  if (n != 0) {
    check.naming_the_call([&] {
      const std::size_t bytes =
          starts_offset(n) + ((std::size_t{cells.slots} + 1) * sizeof(std::uint32_t));
      const Span<std::byte> storage =
          bytes <= grid.memory_bytes()
              ? GridAccess::storage(grid)
              : SpanAccess::allocate<std::byte>(check.call(), queue, bytes);
      sort_into(queue, points, cells, storage);
      GridAccess::storage(grid) = storage;
    });
  }
  GridAccess::size(grid) = static_cast<std::uint32_t>(n);
}

}  // namespace

ProgramSpec grid_build_recipe(const RecipeKey& /*key*/) {
  return {kernel_file("algorithms/spatial/neighbors/grid_build.kernel"),
          {},
          {"find_slots", "store_points", "find_starts"}};
}

}  // namespace detail

NeighborGrid::NeighborGrid(Queue& queue, const PointSpan& points, float radius,
                           const NeighborGridOptions& options) {
  detail::build_grid({"NeighborGrid", queue}, queue, *this, detail::GeometryAccess::items(points),
                     radius, options);
}

void NeighborGrid::rebuild(Queue& queue, const PointSpan& points, float radius,
                           const NeighborGridOptions& options) {
  detail::build_grid({"NeighborGrid::rebuild", queue}, queue, *this,
                     detail::GeometryAccess::items(points), radius, options);
}

Span<const std::uint32_t> NeighborGrid::order() const noexcept {
  return detail::SpanAccess::make<const std::uint32_t>(detail::SpanAccess::owner(storage_),
                                                       detail::order_offset(size_), size_);
}

}  // namespace bifold
