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
class RowSearch {
 public:
  RowSearch(Queue& queue, const Bvh& tree, RowQuery kind, const Items& queries,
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

  RowSearch(Queue& queue, const Bvh& query_tree, const Bvh* other, const OverlapOptions& options)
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
      return launch<Bvh, u32>("pair_rows", offsets, indices, *query_tree_, u32{later_only_});
    if (!order_)
      order_ = query_order(*queue_, *tree_, queries_, QueryKey::position, options_.coherent);
    kind_ == RowQuery::boxes ? launch_shapes<Box3f>(offsets, indices)
                             : launch_shapes<Sphere3f>(offsets, indices);
  }

  template <class Shape>
  void launch_shapes(const Span<u64>& offsets, const Span<u32>& indices) const {
    launch<Span<const Shape>, Span<const u32>>("overlap_rows", offsets, indices,
                                               typed_span<const Shape>(queries_.words),
                                               order_.value_or(Span<u32>{}));
  }

  /// Both kernels take the tree and the rows first, and then their `queries`.
  template <class... Queries>
  void launch(std::string_view name, const Span<u64>& offsets, const Span<u32>& indices,
              const std::type_identity_t<Queries>&... queries) const {
    const auto kernel = internal_program(*queue_, BvhRowsVariant{.query = kind_})
                            .kernel<Bvh, u32, u32, Span<u64>, Span<u32>, u64, Queries...>(name);
    kernel(*queue_, traversal_range(*queue_, kernel, rows_), *tree_, rows_, u32{options_.by_boxes},
           offsets, indices, indices.size(), queries...);
  }

  Checks check_;
  Queue* queue_;
  const Bvh* tree_;
  RowQuery kind_;
  OverlapOptions options_;
  std::size_t rows_;
  Items queries_;
  std::optional<Span<u32>> order_;  // found for the counting pass, and kept for the listing
  const Bvh* query_tree_ = nullptr;
  bool later_only_ = false;
};

}  // namespace
}  // namespace detail

using detail::RowQuery;
using detail::RowSearch;

CompressedRows overlaps(Queue& queue, const Bvh& tree, const Span<const Box3f>& boxes,
                        const OverlapOptions& options) {
  return RowSearch{queue, tree, RowQuery::boxes, detail::items_of(boxes), options}.awaited();
}

CompressedRows overlaps(Queue& queue, const Bvh& tree, const Span<const Sphere3f>& spheres,
                        const OverlapOptions& options) {
  return RowSearch{queue, tree, RowQuery::spheres, detail::items_of(spheres), options}.awaited();
}

void overlaps(Queue& queue, const Bvh& tree, const Span<const Box3f>& boxes,
              const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
              const OverlapOptions& options) {
  RowSearch{queue, tree, RowQuery::boxes, detail::items_of(boxes), options}.into(offsets, indices);
}

void overlaps(Queue& queue, const Bvh& tree, const Span<const Sphere3f>& spheres,
              const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
              const OverlapOptions& options) {
  RowSearch{queue, tree, RowQuery::spheres, detail::items_of(spheres), options}.into(offsets,
                                                                                     indices);
}

CompressedRows overlapping_pairs(Queue& queue, const Bvh& tree, const OverlapOptions& options) {
  return RowSearch{queue, tree, nullptr, options}.awaited();
}

void overlapping_pairs(Queue& queue, const Bvh& tree, const Span<std::uint64_t>& offsets,
                       const Span<std::uint32_t>& indices, const OverlapOptions& options) {
  RowSearch{queue, tree, nullptr, options}.into(offsets, indices);
}

CompressedRows overlapping_pairs(Queue& queue, const Bvh& first, const Bvh& second,
                                 const OverlapOptions& options) {
  return RowSearch{queue, first, &second, options}.awaited();
}

void overlapping_pairs(Queue& queue, const Bvh& first, const Bvh& second,
                       const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                       const OverlapOptions& options) {
  RowSearch{queue, first, &second, options}.into(offsets, indices);
}

}  // namespace bifold
