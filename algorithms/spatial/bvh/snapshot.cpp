#include <bifold/bvh.hpp>
#include <bifold/bvh_snapshot.hpp>

#include <algorithm>
#include <limits>
#include <span>

#include "algorithms/spatial/bvh/layout.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold {

BvhSnapshot::Node BvhSnapshot::Node::child(std::size_t index) const {
  if (index >= child_count()) {
    detail::Checks{"BvhSnapshot::Node::child"}.refuse("the index is ", index,
                                                      ", but child_count() is ", child_count());
  }
  return {entries_, &entries_[entry_->first + index]};
}

BvhSnapshot::Node BvhSnapshot::root() const noexcept {
  constexpr float far = std::numeric_limits<float>::infinity();
  static constexpr Entry none{{{far, far, far}, {-far, -far, -far}}};
  return {entries_, entries_.empty() ? &none : entries_.data()};
}

// The root is the first entry, and node i's children are entries 2i + 1 and 2i + 2.
BvhSnapshot Bvh::snapshot(Queue& queue) const {
  const detail::Named stored = detail::BvhAccess::named(*this);
  detail::Checks{"Bvh::snapshot", queue}.on_device(stored);
  std::vector<detail::StoredNode> nodes(size());
  const std::span bytes = std::as_writable_bytes(std::span{nodes});
  detail::Call call{"Bvh::snapshot", queue};
  detail::download(queue, detail::slice(stored.region, 0, bytes.size()), bytes);
  call.end();
  if (nodes.empty()) return {};

  const auto entry = [&](const Box3f& box, std::uint32_t index, bool leaf) {
    return leaf ? BvhSnapshot::Entry{box, nodes.at(index).primitive, 0, true}
                : BvhSnapshot::Entry{box, (2 * index) + 1, 2, false};
  };
  const Box3f& a = nodes.front().first;
  const Box3f& b = nodes.front().second;
  const Box3f all{
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
  BvhSnapshot made;
  made.entries_.reserve((2 * size()) - 1);
  made.entries_.push_back(entry(all, 0, size() == 1));
  for (const detail::StoredNode& node : std::span{nodes}.first(size() - 1)) {
    made.entries_.push_back(entry(node.first, node.children >> 2U, (node.children & 1U) != 0));
    made.entries_.push_back(
        entry(node.second, (node.children >> 2U) + 1, (node.children & 2U) != 0));
  }
  return made;
}

}  // namespace bifold
