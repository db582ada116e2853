#include <bifold/neighbors.hpp>
#include <bifold/sort.hpp>

#include <bit>

#include "algorithms/spatial/geometry/items.hpp"
#include "algorithms/spatial/neighbors/cells.hpp"
#include "algorithms/spatial/neighbors/programs.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t point_limit = std::size_t{1} << 30U;

/// Where each part of the storage starts, in bytes, as in grid_layout.kernel.
struct GridParts {
  GridParts(GridSpace space, std::size_t header_size, std::size_t n, std::uint32_t slot_count)
      : slots{slot_count},
        points{header_size},
        order{points +
              (n * (space == GridSpace{} ? sizeof(u32x4) : space.dimensions * space.real_size))},
        starts{order + (n * sizeof(u32))},
        end{starts + ((std::size_t{slots} + 1) * sizeof(u32))} {}

  std::uint32_t slots;
  std::size_t points, order, starts, end;
};

template <class T>
Span<T> stored_part(const Span<std::byte>& storage, std::size_t begin, std::size_t end) {
  return typed_span<T>(slice(SpanAccess::region(storage), begin, end - begin));
}

/// The storage is written last, once nothing more can fail.
template <class Real>
void sort_into(const Checks& check, Queue& queue, GridSpace space, const Items& points,
               const GridHeader<Real>& plan, const Span<const u32>& ids, const GridParts& parts,
               const Span<std::byte>& storage) {
  using Header = GridHeader<Real>;
  using Numbers = Span<const Real>;
  using Words = Span<const u32>;
  const InternalProgram& program = internal_program(queue, GridBuildVariant{space});
  const auto find_slots =
      program.kernel<Numbers, u32, ItemLength, Header, Span<u32>, Span<u32>>("find_slots");
  const auto store_points = program.kernel<Numbers, u32, ItemLength, u32, Header, Words, Words,
                                           Span<u8>, Span<u8>, Span<u32>>("store_points");
  const auto find_starts = program.kernel<Words, ItemLength, u32, Span<u32>>("find_starts");

  const std::size_t n = points.count();
  const ItemLength length = length_of(check, queue, points);
  const Numbers numbers = points.numbers<Real>();
  const Span<u32> slots = scratch_span<u32>(queue, n);
  Span<u32> order = scratch_span<u32>(queue, n);
  find_slots(queue, n, numbers, points.stride, length, plan, slots, order);
  sort(queue, type_of<u32>, {SpanAccess::region(slots), length.length.count},
       List{SpanAccess::region(order), length.length.count},
       {.end_bit = static_cast<int>(std::bit_width(parts.slots))});

  if (!ids.empty()) {
    const Span<u32> ordered = scratch_span<u32>(queue, n);
    program.kernel<Words, Words, Words, ItemLength, Header, Span<u32>>("order_by_id")(
        queue, n, slots, order, ids, length, plan, ordered);
    order = ordered;
  }

  store_points(queue, n, numbers, points.stride, length, n, plan, slots, order,
               stored_part<u8>(storage, 0, parts.points),
               stored_part<u8>(storage, parts.points, parts.order),
               stored_part<u32>(storage, parts.order, parts.starts));
  find_starts(queue, std::size_t{parts.slots} + 1, slots, length, parts.slots,
              stored_part<u32>(storage, parts.starts, parts.end));
}

}  // namespace

template <class Real>
void GridCalls<Real>::build(std::string_view call, Queue& queue, GridState& grid,
                            const Packed<Real>& points, const GridRequest<Real>& request) {
  const Checks check{call, queue};
  const Items items = items_of(points);
  check.on_device(named("the grid", grid.storage));
  check_items(check, "the point span", items);
  const std::size_t n = items.count();
  if (n >= point_limit)
    check.refuse("there are ", n, " points, but a grid takes fewer than 2^30; build several");
  if (!request.ids.empty()) {
    check.on_device(named("the id span", request.ids));
    check.same_count(named("the id span", request.ids), "the point span", n);
  }
  const GridHeader<Real> plan = plan_cells(check, request);

  Call recorded{call, queue};
  if (n == 0) {
    grid = {grid.storage, {}, false};
  } else {
    check.naming_the_call([&] {
      const GridSpace space{request.dimensions, sizeof(Real)};
      const GridParts parts{space, sizeof plan, n, most_slots(plan, static_cast<u32>(n))};
      const Span<std::byte> storage = parts.end <= grid.storage.size()
                                          ? grid.storage
                                          : SpanAccess::allocate<std::byte>(call, queue, parts.end);
      sort_into(check, queue, space, items, plan, request.ids, parts, storage);
      grid = {storage, stored_part<const u32>(storage, parts.order, parts.starts),
              items.is_counted()};
    });
  }
  if (recorded.is_recorded()) recorded.end({named("the order", grid.order)});
}

template void GridCalls<float>::build(std::string_view, Queue&, GridState&, const Packed<float>&,
                                      const GridRequest<float>&);
template void GridCalls<double>::build(std::string_view, Queue&, GridState&, const Packed<double>&,
                                       const GridRequest<double>&);

}  // namespace bifold::detail
