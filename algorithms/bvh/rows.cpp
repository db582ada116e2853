#include <bifold/bvh_queries.hpp>
#include <bifold/scan.hpp>
#include <bifold/segmented.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <limits>
#include <optional>

#include "algorithm_kernels.hpp"
#include "algorithms/bvh/layout.hpp"
#include "algorithms/bvh/query_order.hpp"
#include "algorithms/bvh/recipes.hpp"
#include "hal/builtin.hpp"
#include "hal/spans.hpp"

namespace bifold {
namespace detail {
namespace {

using Offsets = Span<std::uint64_t>;
using Indices = Span<std::uint32_t>;

/// One call's queries, checked, and the steps from them to rows.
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
    check_items(check_, query_span, queries);
    if (rows_ >= std::numeric_limits<std::uint32_t>::max())
      check_.refuse("there are ", rows_,
                    " queries, but a call takes fewer than 2^32 - 1; work on them in parts");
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

  void into(const Offsets& offsets, const Indices& indices) {
    Spans spans{check_};
    spans.also_reads(query_span, {queries_.words});
    spans.also_writes("the offset span", {SpanAccess::region(offsets)});
    spans.also_writes("the index span", {SpanAccess::region(indices)});
    check_.fits_32_bits({"the index span", SpanAccess::region(indices)});
    if (offsets.size() != rows_ + 1) {
      check_.refuse("the offset span holds ", counted(offsets.size(), "element"), ", but needs ",
                    rows_ + 1, ": each row's start, and the last one's end");
    }
    check_.naming_the_call([&] {
      count(offsets);
      list(offsets, indices);
    });
  }

  CompressedRows awaited() {
    return check_.naming_the_call([&] {
      CompressedRows made{{*queue_, rows_ + 1}, {}};
      count(made.offsets);
      const std::uint64_t needed = to_host(*queue_, made.offsets.subspan(rows_)).front();
      if (needed > std::numeric_limits<std::uint32_t>::max())
        check_.refuse("there are ", needed,
                      " results, but a call lists fewer than 2^32; work in parts");
      made.indices = {*queue_, needed};
      if (needed != 0) list(made.offsets, made.indices);
      return made;
    });
  }

 private:
  static constexpr std::string_view query_span = "the query span";

  [[nodiscard]] const Builtin& kernels() const {
    return builtin(*queue_, bvh_rows_recipe, {static_cast<std::size_t>(kind_)});
  }

  void walk(const Offsets& offsets, const Indices& indices) const {
    const auto run_with = [&](const auto&... queries) {
      const KernelState& kernel = kernels().front();
      run(*queue_, kernel, walking_range(kernel, rows_), argument_of(*tree_),
          static_cast<std::uint32_t>(rows_), std::uint32_t{options_.by_boxes},
          SpanAccess::region(offsets), SpanAccess::region(indices), indices.size(), queries...);
    };
    if (asking_ != nullptr) return run_with(argument_of(*asking_), std::uint32_t{later_only_});
    run_with(queries_.words, order_ ? order_->region() : Region{});
  }

  void count(const Offsets& offsets) {
    if (asking_ == nullptr)
      order_ = query_order(*queue_, *tree_, queries_, Keyed::by_place, options_.coherent);
    walk(offsets, {});
    const Offsets lengths = offsets.subspan(0, rows_);
    exclusive_scan(*queue_, lengths, lengths, {.total = offsets.subspan(rows_)});
  }

  void list(const Offsets& offsets, const Indices& indices) const {
    const Indices segments = SpanAccess::allocate<std::uint32_t>(check_.call(), *queue_, rows_ + 1);
    run(*queue_, kernels().back(), rows_ + 1, SpanAccess::region(offsets),
        static_cast<std::uint32_t>(rows_), indices.size(), SpanAccess::region(segments),
        FaultArgument{
            "the index span has no room for all the results; the last offset is their number",
            check_.call()});
    if (indices.empty() || tree_->size() == 0) return;
    walk(offsets, indices);
    segmented_sort(*queue_, indices, segments,
                   {.end_bit = static_cast<int>(std::bit_width(tree_->size() - 1))});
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

Recipe bvh_rows_recipe(const RecipeKey& key) {
  Recipe recipe{algorithm_kernels::bvh_rows, {}, {"find_rows", "check_room"}};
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
