#include <bifold/bvh.hpp>
#include <bifold/bvh_snapshot.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "algorithms/spatial/bvh/build.hpp"
#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/programs.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold {

template <class Point>
typename BasicBvhSnapshot<Point>::Node BasicBvhSnapshot<Point>::Node::child(
    std::size_t index) const {
  if (index >= child_count()) {
    detail::Checks{"BvhSnapshot::Node::child"}.refuse("the index is ", index,
                                                      ", but child_count() is ", child_count());
  }
  return {entries_, &entries_[entry_->first + index]};
}

template <class Point>
typename BasicBvhSnapshot<Point>::Node BasicBvhSnapshot<Point>::root() const noexcept {
  constexpr auto far = std::numeric_limits<RealOf<Point>>::infinity();
  static constexpr Entry none{{{far, far, far}, {-far, -far, -far}}};
  return {entries_, entries_.empty() ? &none : entries_.data()};
}

using detail::GeometryAccess;
using detail::PrimitiveKind;

template <class Point>
BasicBvh<Point>::BasicBvh(Queue& queue, const Points& vertices, const TriangleSpan& triangles,
                          const BvhOptions& options)
    : BasicBvh{options} {
  detail::build_tree({"Bvh", queue}, queue, *this, PrimitiveKind::triangles,
                     GeometryAccess::items(vertices), GeometryAccess::items(triangles));
}

template <class Point>
BasicBvh<Point>::BasicBvh(Queue& queue, const Boxes& boxes) {
  detail::build_tree({"Bvh", queue}, queue, *this, PrimitiveKind::boxes,
                     detail::items_in<Point>(boxes));
}

template <class Point>
BasicBvh<Point> BasicBvh<Point>::of_points(Queue& queue, const Points& points) {
  BasicBvh made;
  detail::build_tree({"Bvh::of_points", queue}, queue, made, PrimitiveKind::points,
                     GeometryAccess::items(points));
  return made;
}

template <class Point>
void BasicBvh<Point>::rebuild(Queue& queue, const Points& vertices, const TriangleSpan& triangles) {
  detail::build_tree({"Bvh::rebuild", queue}, queue, *this, PrimitiveKind::triangles,
                     GeometryAccess::items(vertices), GeometryAccess::items(triangles));
}

template <class Point>
void BasicBvh<Point>::rebuild(Queue& queue, const Boxes& boxes) {
  detail::build_tree({"Bvh::rebuild", queue}, queue, *this, PrimitiveKind::boxes,
                     detail::items_in<Point>(boxes));
}

template <class Point>
void BasicBvh<Point>::rebuild_points(Queue& queue, const Points& points) {
  detail::build_tree({"Bvh::rebuild_points", queue}, queue, *this, PrimitiveKind::points,
                     GeometryAccess::items(points));
}

template <class Point>
void BasicBvh<Point>::refit(Queue& queue, const Points& vertices) {
  const bool of_points = state_.kind == PrimitiveKind::points;
  detail::refit_tree(queue, *this, of_points ? PrimitiveKind::points : PrimitiveKind::triangles,
                     GeometryAccess::items(vertices));
}

template <class Point>
void BasicBvh<Point>::refit(Queue& queue, const Boxes& boxes) {
  detail::refit_tree(queue, *this, PrimitiveKind::boxes, detail::items_in<Point>(boxes));
}

template <class Point>
void BasicBvh<Point>::bounds(Queue& queue, const Span<BoxOf<Point>>& result) const {
  const detail::Checks check{"Bvh::bounds", queue};
  const detail::Named named{"the result", detail::SpanAccess::region(result)};
  check.supported(detail::type_of<RealOf<Point>>);
  check.on_device(detail::BvhAccess::named(*this));
  check.on_device(named);
  check.single(named);
  detail::Call call{check.call(), queue};
  check.naming_the_call([&] {
    const detail::InternalProgram& program =
        detail::internal_program(queue, detail::BvhBuildVariant<Point>{});
    program.kernel<detail::BvhState, Span<BoxOf<Point>>>("read_bounds")(queue, 1, state_, result);
  });
  call.end({named});
}

template <class Point>
BoxOf<Point> BasicBvh<Point>::bounds(Queue& queue) const {
  const auto result = detail::SpanAccess::allocate<BoxOf<Point>>("Bvh::bounds", queue, 1);
  bounds(queue, result);
  const detail::OnBehalfOf fetching{detail::Caller::library};
  return to_host(queue, result).front();
}

namespace detail {
namespace {

template <class Box>
Box box_around(const Box& a, const Box& b) {
  return {
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

std::pair<u32, bool> child_of(const StoredNode& node, u32 side) {
  return {(node.children >> 2U) + side, ((node.children >> side) & 1U) != 0};
}

/// Each node's two boxes.
std::vector<std::array<Box3f, 2>> exact_boxes(Queue& /*queue*/, const Bvh& /*tree*/,
                                              const std::vector<StoredNode>& nodes) {
  std::vector<std::array<Box3f, 2>> boxes(nodes.size());
  std::ranges::transform(nodes, boxes.begin(), &StoredNode::boxes);
  return boxes;
}

/// The nodes of doubles hold rounded boxes, so these are made anew from the leaves.
std::vector<std::array<Box3d, 2>> exact_boxes(Queue& queue, const BasicBvh<Point3d>& tree,
                                              const std::vector<StoredNode>& nodes) {
  std::vector<Box3d> leaves(nodes.size());
  if (leaves.empty()) return {};
  const Span<Box3d> on_device = scratch_span<Box3d>(queue, leaves.size());
  internal_program(queue, BvhBuildVariant<Point3d>{})
      .kernel<BvhState, Span<Box3d>>("read_leaf_boxes")(queue, leaves.size(),
                                                        BvhAccess::state(tree), on_device);
  download(queue, SpanAccess::region(on_device), std::as_writable_bytes(std::span{leaves}));
  if (leaves.size() == 1) return {{leaves.front(), leaves.front()}};

  std::vector<u32> top_down{0};
  for (std::size_t next = 0; next < top_down.size(); ++next) {
    for (const u32 side : {0U, 1U}) {
      const auto [child, is_leaf] = child_of(nodes.at(top_down[next]), side);
      if (!is_leaf) top_down.push_back(child);
    }
  }
  std::vector<std::array<Box3d, 2>> boxes(nodes.size());
  for (; !top_down.empty(); top_down.pop_back()) {
    const u32 node = top_down.back();
    for (const u32 side : {0U, 1U}) {
      const auto [child, is_leaf] = child_of(nodes[node], side);
      boxes[node][side] = is_leaf ? leaves.at(child) : box_around(boxes[child][0], boxes[child][1]);
    }
  }
  return boxes;
}

}  // namespace
}  // namespace detail

// The root is the first entry, and node i's children are entries 2i + 1 and 2i + 2.
template <class Point>
BasicBvhSnapshot<Point> BasicBvh<Point>::snapshot(Queue& queue) const {
  using Entry = typename BasicBvhSnapshot<Point>::Entry;
  const detail::Named stored = detail::BvhAccess::named(*this);
  const detail::Checks check{"Bvh::snapshot", queue};
  check.on_device(stored);
  std::vector<detail::StoredNode> nodes(size());
  const std::span bytes = std::as_writable_bytes(std::span{nodes});
  std::vector<std::array<BoxOf<Point>, 2>> boxes;
  detail::Call call{check.call(), queue};
  detail::download(queue, detail::slice(stored.region, 0, bytes.size()), bytes);
  check.naming_the_call([&] { boxes = detail::exact_boxes(queue, *this, nodes); });
  call.end();
  if (nodes.empty()) return {};

  const auto entry = [&](const BoxOf<Point>& box, std::pair<std::uint32_t, bool> child) {
    const auto [index, is_leaf] = child;
    return is_leaf ? Entry{box, nodes.at(index).primitive, 0, true}
                   : Entry{box, (2 * index) + 1, 2, false};
  };
  BasicBvhSnapshot<Point> made;
  made.entries_.reserve((2 * size()) - 1);
  made.entries_.push_back(entry(detail::box_around(boxes[0][0], boxes[0][1]), {0, size() == 1}));
  for (std::size_t i = 0; i + 1 < size(); ++i) {
    for (const std::uint32_t side : {0U, 1U})
      made.entries_.push_back(entry(boxes[i][side], detail::child_of(nodes[i], side)));
  }
  return made;
}

template class BasicBvhSnapshot<Point3f>;
template class BasicBvhSnapshot<Point3d>;

template class BasicBvh<Point3f>;
template class BasicBvh<Point3d>;

}  // namespace bifold
