#include <bifold/bvh.hpp>
#include <bifold/bvh_snapshot.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <limits>
#include <span>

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

// The root is the first entry, and node i's children are entries 2i + 1 and 2i + 2.
template <class Point>
BasicBvhSnapshot<Point> BasicBvh<Point>::snapshot(Queue& queue) const {
  using Box = BoxOf<Point>;
  using Entry = typename BasicBvhSnapshot<Point>::Entry;
  const detail::Named stored = detail::BvhAccess::named(*this);
  detail::Checks{"Bvh::snapshot", queue}.on_device(stored);
  std::vector<detail::StoredNode<Point>> nodes(size());
  const std::span bytes = std::as_writable_bytes(std::span{nodes});
  detail::Call call{"Bvh::snapshot", queue};
  detail::download(queue, detail::slice(stored.region, 0, bytes.size()), bytes);
  call.end();
  if (nodes.empty()) return {};

  const auto entry = [&](const Box& box, std::uint32_t index, bool leaf) {
    return leaf ? Entry{box, static_cast<std::uint32_t>(nodes.at(index).primitive), 0, true}
                : Entry{box, (2 * index) + 1, 2, false};
  };
  const Box& a = nodes.front().first;
  const Box& b = nodes.front().second;
  const Box all{
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
  BasicBvhSnapshot<Point> made;
  made.entries_.reserve((2 * size()) - 1);
  made.entries_.push_back(entry(all, 0, size() == 1));
  for (const detail::StoredNode<Point>& node : std::span{nodes}.first(size() - 1)) {
    const auto children = static_cast<std::uint32_t>(node.children);
    made.entries_.push_back(entry(node.first, children >> 2U, (children & 1U) != 0));
    made.entries_.push_back(entry(node.second, (children >> 2U) + 1, (children & 2U) != 0));
  }
  return made;
}

template class BasicBvhSnapshot<Point3f>;
template class BasicBvhSnapshot<Point3d>;

template class BasicBvh<Point3f>;
template class BasicBvh<Point3d>;

}  // namespace bifold
