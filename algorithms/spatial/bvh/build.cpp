#include <bifold/bvh.hpp>
#include <bifold/sort.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <optional>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/recipes.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold {
namespace detail {
namespace {

// The number of samples changes the tree's shape. The rest were tuned on an H100.
constexpr std::size_t frame_samples = 64;
constexpr std::size_t leaves_in_tile = 256;  // a place in it fits a byte
constexpr std::size_t smallest_block = 4;
constexpr std::size_t block_fan_out = 16;
constexpr std::size_t spanners = 16;

constexpr std::size_t primitive_limit = std::size_t{1} << 30U;

enum BuildKernel : std::uint8_t {
  find_frame,
  encode,
  link,
  fit_tiles,
  join_blocks,
  fit_spanning,
  read_bounds
};

/// The arguments that bvh_input.kernel's Input is made of.
struct Primitives {
  Items numbers;
  Region triples;  ///< Empty for boxes, and in a refit.
  std::uint32_t count;
  bool boxes;

  template <class... Args>
  void run_with(Queue& queue, const KernelState& kernel, const Range& range,
                const Args&... args) const {
    run(queue, kernel, range, numbers.words, numbers.count(), numbers.stride, triples, count,
        args...);
  }
};

// On a CPU, one work-item loops over all of a group's work, and the barriers cost nothing.
Range tile_groups(const Queue& queue, const KernelState& kernel, std::size_t count) {
  const bool alone = queue.device().info().kind == DeviceKind::cpu;
  return groups_of_up_to(alone ? 1 : leaves_in_tile, kernel, count);
}

/// Writes the leaves and the nodes. It allocates all that it needs first, so that a tree is never
/// left half written.
void fit(Queue& queue, const Primitives& in, const Region& storage, const Region& order,
         const Region& links) {
  const Builtin& kernels = builtin(queue, bvh_build_recipe, {});
  const std::size_t n = in.count;
  const std::size_t tiles = divide_up(n, leaves_in_tile);
  const Scratch blocks{queue, (2 * n / smallest_block) + 1, sizeof(Box3f)};
  const Scratch spanning{queue, n, 1};
  const Scratch spanning_counts{queue, tiles, sizeof(std::uint32_t)};
  const Region triples =
      slice(storage, n * (sizeof(StoredNode) + leaf_bytes), in.boxes ? 0 : n * triple_bytes);

  in.run_with(queue, kernels[fit_tiles], tile_groups(queue, kernels[fit_tiles], tiles), order,
              links, storage, triples, blocks.region(), spanning.region(),
              spanning_counts.region());
  if (tiles == 1) return;
  for (std::size_t known = leaves_in_tile; 2 * known <= n; known *= block_fan_out) {
    run(queue, kernels[join_blocks], n / known, blocks.region(), in.count,
        static_cast<std::uint32_t>(known));
  }
  run(queue, kernels[fit_spanning], tiles * spanners, storage, in.count, blocks.region(),
      spanning.region(), spanning_counts.region());
}

/// Leaves the primitives' indices in `order` by their codes, and the nodes' `links`.
void arrange(Queue& queue, const Checks& check, const Primitives& in, const Region& order,
             std::optional<Scratch>& links) {
  const Builtin& kernels = builtin(queue, bvh_build_recipe, {});
  const Scratch frame{queue, 4, sizeof(float)};
  const Scratch codes{queue, in.count, sizeof(std::uint64_t)};
  in.run_with(queue, kernels[find_frame], tile_groups(queue, kernels[find_frame], 1),
              frame.region());
  in.run_with(
      queue, kernels[encode], in.count, frame.region(), codes.region(), order,
      FaultArgument{"a triangle has an index past the last vertex", check.call(), !in.boxes});
  sort(queue, type_of<std::uint64_t>, {codes.region()}, List{order}, {});
  links.emplace(queue, in.count, sizeof(u32x2));
  run(queue, kernels[link], in.count, codes.region(), in.count, links->region());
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
  const Primitives in{numbers, triangles ? triangles->words : Region{},
                      static_cast<std::uint32_t>(n), !triangles};

  if (n != 0) {
    check.naming_the_call([&] {
      const std::size_t bytes =
          n * (sizeof(StoredNode) + leaf_bytes + (in.boxes ? 0 : triple_bytes));
      const Span<std::byte> storage =
          bytes <= tree.memory_bytes()
              ? BvhAccess::storage(tree)
              : SpanAccess::allocate<std::byte>(check.call(), queue, bytes);
      const Scratch order{queue, n, sizeof(std::uint32_t)};
      std::optional<Scratch> links;
      arrange(queue, check, in, order.region(), links);
      fit(queue, in, SpanAccess::region(storage), order.region(), links->region());
      BvhAccess::storage(tree) = storage;
    });
  }
  BvhAccess::contents(tree) = {in.count, in.boxes, numbers.count()};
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
  if (tree.size() == 0) return;
  check.naming_the_call([&] {
    fit(queue, {numbers, {}, contents.primitives, contents.boxes}, BvhAccess::named(tree).region,
        {}, {});
  });
}

}  // namespace

ProgramSpec bvh_build_recipe(const RecipeKey& /*key*/) {
  return {
      kernel_file("algorithms/spatial/bvh/bvh_build.kernel"),
      {.defines = {{"SAMPLES", cat(frame_samples)},
                   {"TILE", cat(leaves_in_tile)},
                   {"SMALLEST_BLOCK", cat(smallest_block)},
                   {"FAN_OUT", cat(block_fan_out)},
                   {"SPANNERS", cat(spanners)}}},
      {"find_frame", "encode", "link", "fit_tiles", "join_blocks", "fit_spanning", "read_bounds"}};
}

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
  check.naming_the_call([&] {
    detail::run(queue, detail::builtin(queue, detail::bvh_build_recipe, {})[detail::read_bounds], 1,
                detail::argument_of(*this), named.region);
  });
}

Box3f Bvh::bounds(Queue& queue) const {
  const auto result = detail::SpanAccess::allocate<Box3f>("Bvh::bounds", queue, 1);
  bounds(queue, result);
  return to_host(queue, result).front();
}

}  // namespace bifold
