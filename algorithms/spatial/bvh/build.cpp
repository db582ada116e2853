#include <bifold/bvh.hpp>
#include <bifold/sort.hpp>
#include <bifold/transfer.hpp>

#include <optional>
#include <string_view>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/programs.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/bits.hpp"

namespace bifold {
namespace detail {
namespace {

/// As in bvh_codes.kernel.
struct MortonFrame {
  Point3f center;
  u32 exponent;
};

}  // namespace

template <>
inline constexpr std::string_view dialect_name<MortonFrame> = "Frame";

namespace {

constexpr std::size_t primitive_limit = std::size_t{1} << 30U;

/// The kernel of that name, which takes the primitives and then `More`.
template <class... More>
auto primitive_kernel(const InternalProgram& program, std::string_view name) {
  return program.kernel<Span<const f32>, u64, u32, Span<const u32>, u32, More...>(name);
}

/// The arguments that bvh_input.kernel's Input is made of.
struct Primitives {
  Items items;              ///< The vertices or the boxes.
  Span<const u32> triples;  ///< Empty for boxes, and in a refit.
  u32 count;
  bool boxes;

  template <class PrimitiveKernel, class... More>
  void launch(const PrimitiveKernel& kernel, Queue& queue, const Range& range,
              const More&... more) const {
    kernel(queue, range, items.numbers(), items.count(), items.stride, triples, count, more...);
  }
};

// On a CPU, one work-item loops over all of a group's work, and the barriers cost nothing.
template <class... Args>
Range tile_groups(const Queue& queue, const Kernel<Args...>& kernel, std::size_t count) {
  const bool serial = queue.device().info().kind == DeviceKind::cpu;
  return whole_groups(count, group_size_up_to(serial ? 1 : bvh_tuning::tile_leaves, queue, kernel));
}

/// The tree without its boxes. Both spans are empty in a refit, which finds it in the stored nodes.
struct Topology {
  Span<u32> order;    ///< The primitives' indices, in the order of their Morton codes.
  Span<u32x2> links;  ///< Each node's `children` and `other_end`.
};

Topology find_topology(Queue& queue, const Checks& check, const Primitives& in) {
  const InternalProgram& program = internal_program(queue, BvhBuildVariant{});
  const auto find_frame = primitive_kernel<Span<MortonFrame>>(program, "find_frame");
  const auto encode =
      primitive_kernel<Span<const MortonFrame>, Span<u64>, Span<u32>, FaultArgument>(program,
                                                                                     "encode");
  const auto link = program.kernel<Span<const u64>, u32, Span<u32x2>>("link");

  const Span<u32> order = scratch_span<u32>(queue, in.count);
  const Span<MortonFrame> frame = scratch_span<MortonFrame>(queue, 1);
  const Span<u64> codes = scratch_span<u64>(queue, in.count);
  in.launch(find_frame, queue, tile_groups(queue, find_frame, 1), frame);
  in.launch(encode, queue, in.count, frame, codes, order,
            FaultArgument{"a triangle has an index past the last vertex", check.call(), !in.boxes});
  sort(queue, type_of<u64>, {SpanAccess::region(codes)}, List{SpanAccess::region(order)}, {});
  const Span<u32x2> links = scratch_span<u32x2>(queue, in.count);
  link(queue, in.count, codes, in.count, links);
  return {order, links};
}

/// Writes the leaves and the nodes. It allocates all that it needs first, so that a tree is never
/// left half written.
void fit(Queue& queue, const Primitives& in, const Region& storage, const Topology& topology) {
  const InternalProgram& program = internal_program(queue, BvhBuildVariant{});
  const auto fit_tiles =
      primitive_kernel<Span<const u32>, Span<const u32x2>, Span<u32x4>, Span<u32>, Span<Box3f>,
                       Span<u8>, Span<u32>>(program, "fit_tiles");
  const auto join_blocks = program.kernel<Span<Box3f>, u32, u32>("join_blocks");
  const auto fit_spanning =
      program.kernel<Span<u32x4>, u32, Span<const Box3f>, Span<const u8>, Span<const u32>>(
          "fit_spanning");

  const std::size_t n = in.count;
  const std::size_t tiles = divide_up(n, bvh_tuning::tile_leaves);
  const Span<Box3f> blocks = scratch_span<Box3f>(queue, (2 * n / bvh_tuning::smallest_block) + 1);
  const Span<u8> spanning = scratch_span<u8>(queue, n);
  const Span<u32> spanning_counts = scratch_span<u32>(queue, tiles);
  const Span<u32x4> quads = typed_span<u32x4>(storage);
  const Span<u32> kept_triples = typed_span<u32>(
      slice(storage, n * (sizeof(StoredNode) + leaf_bytes), in.boxes ? 0 : n * triple_bytes));

  in.launch(fit_tiles, queue, tile_groups(queue, fit_tiles, tiles), topology.order, topology.links,
            quads, kept_triples, blocks, spanning, spanning_counts);
  if (tiles == 1) return;
  for (std::size_t known = bvh_tuning::tile_leaves; 2 * known <= n;
       known *= bvh_tuning::block_fan_out)
    join_blocks(queue, n / known, blocks, n, known);
  fit_spanning(queue, tiles * bvh_tuning::spanning_items, quads, n, blocks, spanning,
               spanning_counts);
}

void build(const Checks& check, Queue& queue, Bvh& tree, const Items& numbers,
           const std::optional<Items>& triangles) {
  check.on_device(BvhAccess::named(tree));
  check_items(check, triangles ? "the vertex span" : "the box span", numbers);
  if (triangles) check_items(check, "the triangle span", *triangles);
  const std::size_t n = triangles.value_or(numbers).count();
  if (n >= primitive_limit) {
    check.refuse("there are ", n, " primitives, but a tree takes fewer than 2^30; build several");
  }
  const Primitives in{numbers, typed_span<const u32>(triangles ? triangles->words : Region{}),
                      static_cast<u32>(n), !triangles};

  Call call{check.call(), queue};
  if (n != 0) {
    check.naming_the_call([&] {
      const std::size_t bytes =
          n * (sizeof(StoredNode) + leaf_bytes + (in.boxes ? 0 : triple_bytes));
      const Span<std::byte> storage =
          bytes <= tree.memory_bytes()
              ? BvhAccess::storage(tree)
              : SpanAccess::allocate<std::byte>(check.call(), queue, bytes);
      fit(queue, in, SpanAccess::region(storage), find_topology(queue, check, in));
      BvhAccess::storage(tree) = storage;
    });
  }
  BvhAccess::contents(tree) = {in.count, in.boxes, numbers.count()};
  call.end();
}

void refit(Queue& queue, Bvh& tree, const Items& numbers, bool boxes) {
  const Checks check{"Bvh::refit", queue};
  const auto& contents = BvhAccess::contents(tree);
  check.on_device(BvhAccess::named(tree));
  check_items(check, boxes ? "the box span" : "the vertex span", numbers);
  const auto described = [](std::size_t count, bool are_boxes) {
    if (count == 1) return cat(are_boxes ? "1 box" : "1 vertex");
    return cat(count, are_boxes ? " boxes" : " vertices");
  };
  if (numbers.count() != contents.inputs || (boxes != contents.boxes && contents.inputs != 0)) {
    check.refuse("the call has ", described(numbers.count(), boxes),
                 ", but the tree was built from ", described(contents.inputs, contents.boxes),
                 "; use rebuild");
  }
  Call call{check.call(), queue};
  check.naming_the_call([&] {
    if (tree.size() == 0) return;
    fit(queue, {numbers, {}, contents.primitives, contents.boxes}, BvhAccess::named(tree).region,
        {});
  });
  call.end();
}

}  // namespace
}  // namespace detail

using detail::GeometryAccess;

Bvh::Bvh(Queue& queue, const PointSpan& vertices, const TriangleSpan& triangles) {
  detail::build({"Bvh", queue}, queue, *this, GeometryAccess::items(vertices),
                GeometryAccess::items(triangles));
}

Bvh::Bvh(Queue& queue, const Span<const Box3f>& boxes) {
  detail::build({"Bvh", queue}, queue, *this, detail::items_of(boxes), std::nullopt);
}

void Bvh::rebuild(Queue& queue, const PointSpan& vertices, const TriangleSpan& triangles) {
  detail::build({"Bvh::rebuild", queue}, queue, *this, GeometryAccess::items(vertices),
                GeometryAccess::items(triangles));
}

void Bvh::rebuild(Queue& queue, const Span<const Box3f>& boxes) {
  detail::build({"Bvh::rebuild", queue}, queue, *this, detail::items_of(boxes), std::nullopt);
}

void Bvh::refit(Queue& queue, const PointSpan& vertices) {
  detail::refit(queue, *this, GeometryAccess::items(vertices), false);
}

void Bvh::refit(Queue& queue, const Span<const Box3f>& boxes) {
  detail::refit(queue, *this, detail::items_of(boxes), true);
}

void Bvh::bounds(Queue& queue, const Span<Box3f>& result) const {
  const detail::Checks check{"Bvh::bounds", queue};
  const detail::Named named{"the result", detail::SpanAccess::region(result)};
  check.on_device(detail::BvhAccess::named(*this));
  check.on_device(named);
  check.single(named);
  detail::Call call{check.call(), queue};
  check.naming_the_call([&] {
    const auto read_bounds = detail::internal_program(queue, detail::BvhBuildVariant{})
                                 .kernel<Bvh, Span<Box3f>>("read_bounds");
    read_bounds(queue, 1, *this, result);
  });
  call.end({named});
}

Box3f Bvh::bounds(Queue& queue) const {
  const auto result = detail::SpanAccess::allocate<Box3f>("Bvh::bounds", queue, 1);
  bounds(queue, result);
  const detail::OnBehalfOf fetching{detail::Caller::library};
  return to_host(queue, result).front();
}

}  // namespace bifold
