#include <bifold/bvh_queries.hpp>

#include <optional>
#include <string_view>
#include <type_traits>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "hal/launch/typed_launch.hpp"

namespace bifold {
namespace detail {
namespace {

/// One call's queries, checked.
template <class Point>
class RowSearch {
 public:
  RowSearch(Queue& queue, const BasicBvh<Point>& tree, RowQuery kind, const Items& queries,
            const OverlapOptions& options)
      : check_{"overlaps", queue},
        queue_{&queue},
        tree_{&tree},
        kind_{kind},
        options_{options},
        rows_{queries.count()},
        queries_{queries} {
    check_.on_device(BvhAccess::named(tree));
    check_items(check_, "the query span", queries);
  }

  RowSearch(Queue& queue, const BasicBvh<Point>& query_tree, const BasicBvh<Point>* other,
            const OverlapOptions& options)
      : check_{"overlapping_pairs", queue},
        queue_{&queue},
        tree_{other != nullptr ? other : &query_tree},
        kind_{RowQuery::leaves},
        options_{options},
        rows_{query_tree.size()},
        query_tree_{&query_tree},
        later_only_{other == nullptr} {
    check_.on_device(
        BvhAccess::named(query_tree, other != nullptr ? "the first tree" : "the tree"));
    check_.on_device(BvhAccess::named(*tree_, "the second tree"));
  }

  void into(const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices) {
    const Named count{"the count of the query span", queries_.device_count};
    check_.disjoint(count, {"the offset span", SpanAccess::region(offsets)});
    check_.disjoint(count, {"the index span", SpanAccess::region(indices)});
    lister().into(offsets, indices, queries_.words);
  }

  CompressedRows awaited() { return lister().awaited(); }

 private:
  RowLister lister() {
    return {.check = check_,
            .queue = *queue_,
            .rows = rows_,
            .columns = tree_->size(),
            .ascending = true,
            .launch = [this](const Span<u64>& offsets, const Span<u32>& indices) {
              traverse(offsets, indices);
            }};
  }

  void traverse(const Span<u64>& offsets, const Span<u32>& indices) {
    if (kind_ == RowQuery::leaves)
      return launch<BvhState, u32>("pair_rows", offsets, indices, BvhAccess::state(*query_tree_),
                                   u32{later_only_});
    const ItemLength length = length_of(check_, *queue_, queries_);
    if (!order_)
      order_ =
          query_order(*queue_, *tree_, queries_, length, QueryKey::position, options_.coherent);
    kind_ == RowQuery::boxes ? launch_shapes<BoxOf<Point>>(offsets, indices, length)
                             : launch_shapes<SphereOf<Point>>(offsets, indices, length);
  }

  template <class Shape>
  void launch_shapes(const Span<u64>& offsets, const Span<u32>& indices,
                     const ItemLength& length) const {
    launch<Span<const Shape>, ItemLength, Span<const u32>>("overlap_rows", offsets, indices,
                                                           typed_span<const Shape>(queries_.words),
                                                           length, order_.value_or(Span<u32>{}));
  }

  /// Both kernels take the tree and the rows first, and then their `queries`.
  template <class... Queries>
  void launch(std::string_view name, const Span<u64>& offsets, const Span<u32>& indices,
              const std::type_identity_t<Queries>&... queries) const {
    const InternalProgram& program = internal_program(*queue_, BvhRowsVariant<Point>{kind_});
    const auto kernel =
        program.kernel<BvhState, u32, u32, Span<u64>, Span<u32>, u64, Queries...>(name);
    kernel(*queue_, traversal_range(*queue_, kernel, rows_), BvhAccess::state(*tree_), rows_,
           u32{options_.by_boxes}, offsets, indices, indices.size(), queries...);
  }

  Checks check_;
  Queue* queue_;
  const BasicBvh<Point>* tree_;
  RowQuery kind_;
  OverlapOptions options_;
  std::size_t rows_;
  Items queries_;
  std::optional<Span<u32>> order_;  // found for the counting pass, and kept for the listing
  const BasicBvh<Point>* query_tree_ = nullptr;
  bool later_only_ = false;
};

}  // namespace
}  // namespace detail

using detail::ListOf;
using detail::RowQuery;
using detail::RowSearch;

template <class Point>
CompressedRows overlaps(Queue& queue, const BasicBvh<Point>& tree,
                        const ListOf<const BoxOf<Point>>& boxes, const OverlapOptions& options) {
  return RowSearch<Point>{queue, tree, RowQuery::boxes, detail::items_in<Point>(boxes), options}
      .awaited();
}

template <class Point>
CompressedRows overlaps(Queue& queue, const BasicBvh<Point>& tree,
                        const ListOf<const SphereOf<Point>>& spheres,
                        const OverlapOptions& options) {
  return RowSearch<Point>{queue, tree, RowQuery::spheres, detail::items_in<Point>(spheres), options}
      .awaited();
}

template <class Point>
void overlaps(Queue& queue, const BasicBvh<Point>& tree, const ListOf<const BoxOf<Point>>& boxes,
              const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
              const OverlapOptions& options) {
  RowSearch<Point>{queue, tree, RowQuery::boxes, detail::items_in<Point>(boxes), options}.into(
      offsets, indices);
}

template <class Point>
void overlaps(Queue& queue, const BasicBvh<Point>& tree,
              const ListOf<const SphereOf<Point>>& spheres, const Span<std::uint64_t>& offsets,
              const Span<std::uint32_t>& indices, const OverlapOptions& options) {
  RowSearch<Point>{queue, tree, RowQuery::spheres, detail::items_in<Point>(spheres), options}.into(
      offsets, indices);
}

template <class Point>
CompressedRows overlapping_pairs(Queue& queue, const BasicBvh<Point>& tree,
                                 const OverlapOptions& options) {
  return RowSearch<Point>{queue, tree, nullptr, options}.awaited();
}

template <class Point>
void overlapping_pairs(Queue& queue, const BasicBvh<Point>& tree,
                       const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                       const OverlapOptions& options) {
  RowSearch<Point>{queue, tree, nullptr, options}.into(offsets, indices);
}

template <class Point>
CompressedRows overlapping_pairs(Queue& queue, const BasicBvh<Point>& first,
                                 const BasicBvh<Point>& second, const OverlapOptions& options) {
  return RowSearch<Point>{queue, first, &second, options}.awaited();
}

template <class Point>
void overlapping_pairs(Queue& queue, const BasicBvh<Point>& first, const BasicBvh<Point>& second,
                       const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                       const OverlapOptions& options) {
  RowSearch<Point>{queue, first, &second, options}.into(offsets, indices);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BIFOLD_INSTANTIATE(Point)                                                                \
  template CompressedRows overlaps(Queue&, const BasicBvh<Point>&,                               \
                                   const ListOf<const BoxOf<Point>>&, const OverlapOptions&);    \
  template CompressedRows overlaps(Queue&, const BasicBvh<Point>&,                               \
                                   const ListOf<const SphereOf<Point>>&, const OverlapOptions&); \
  template void overlaps(Queue&, const BasicBvh<Point>&, const ListOf<const BoxOf<Point>>&,      \
                         const Span<std::uint64_t>&, const Span<std::uint32_t>&,                 \
                         const OverlapOptions&);                                                 \
  template void overlaps(Queue&, const BasicBvh<Point>&, const ListOf<const SphereOf<Point>>&,   \
                         const Span<std::uint64_t>&, const Span<std::uint32_t>&,                 \
                         const OverlapOptions&);                                                 \
  template CompressedRows overlapping_pairs(Queue&, const BasicBvh<Point>&,                      \
                                            const OverlapOptions&);                              \
  template void overlapping_pairs(Queue&, const BasicBvh<Point>&, const Span<std::uint64_t>&,    \
                                  const Span<std::uint32_t>&, const OverlapOptions&);            \
  template CompressedRows overlapping_pairs(Queue&, const BasicBvh<Point>&,                      \
                                            const BasicBvh<Point>&, const OverlapOptions&);      \
  template void overlapping_pairs(Queue&, const BasicBvh<Point>&, const BasicBvh<Point>&,        \
                                  const Span<std::uint64_t>&, const Span<std::uint32_t>&,        \
                                  const OverlapOptions&);
// NOLINTEND(bugprone-macro-parentheses)
BIFOLD_INSTANTIATE(Point3f)
BIFOLD_INSTANTIATE(Point3d)
#undef BIFOLD_INSTANTIATE

}  // namespace bifold
