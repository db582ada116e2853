#include <bifold/bvh_queries.hpp>

#include <optional>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "algorithms/spatial/bvh/recipes.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/support/kernel_files.hpp"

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

  RowSearch(Queue& queue, const Bvh& asking, const Bvh* other, const OverlapOptions& options)
      : check_{"overlapping_pairs", queue},
        queue_{&queue},
        tree_{other != nullptr ? other : &asking},
        kind_{RowQuery::leaves},
        options_{options},
        rows_{asking.size()},
        asking_{&asking},
        later_only_{other == nullptr} {
    check_.on_device(BvhAccess::named(asking, other != nullptr ? "the first tree" : "the tree"));
    check_.on_device(BvhAccess::named(*tree_, "the second tree"));
  }

  void into(const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices) {
    lister().into(offsets, indices, queries_.words);
  }

  CompressedRows awaited() { return lister().awaited(); }

 private:
  RowLister lister() {
    return {
        check_, *queue_,
        rows_,  tree_->size(),
        true,   [this](const Region& offsets, const Region& indices) { walk(offsets, indices); }};
  }

  void walk(const Region& offsets, const Region& indices) {
    const KernelState& kernel =
        builtin(*queue_, bvh_rows_recipe, {static_cast<std::size_t>(kind_)}).front();
    const auto run_with = [&](const auto&... queries) {
      run(*queue_, kernel, walking_range(kernel, rows_), argument_of(*tree_),
          static_cast<std::uint32_t>(rows_), std::uint32_t{options_.by_boxes}, offsets, indices,
          indices.count, queries...);
    };
    if (asking_ != nullptr) return run_with(argument_of(*asking_), std::uint32_t{later_only_});
    if (!order_)
      order_ = query_order(*queue_, *tree_, queries_, Keyed::by_place, options_.coherent);
    run_with(queries_.words, order_->region());
  }

  Checks check_;
  Queue* queue_;
  const Bvh* tree_;
  RowQuery kind_;
  OverlapOptions options_;
  std::size_t rows_;
  Items queries_;
  std::optional<Scratch> order_;
  const Bvh* asking_ = nullptr;
  bool later_only_ = false;
};

}  // namespace

ProgramSpec bvh_rows_recipe(const RecipeKey& key) {
  ProgramSpec recipe{kernel_file("algorithms/spatial/bvh/bvh_rows.kernel"), {}, {"find_rows"}};
  const auto kind = static_cast<RowQuery>(key[0]);
  if (kind != RowQuery::leaves)
    recipe.define({{"Query", kind == RowQuery::boxes ? "Box3f" : "Sphere3f"}});
  return recipe;
}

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
