#pragma once

// What the calls with one result for each query share.

#include <string_view>

#include "algorithms/spatial/bvh/layout.hpp"
#include "algorithms/spatial/bvh/query_order.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {

template <class Real>
void check_max_distance(const Checks& check, const Real& max_distance) {
  if (!in_default_arithmetic([&] { return max_distance >= 0; }))
    check.refuse("max_distance is ", shown(max_distance), ", but must be 0 or more");
}

/// Checks a call with one result for each query. If there can be any, it then calls `work` with
/// their number and their order.
template <class Point, class Work>
void run_batch(const Checks& check, Queue& queue, const BasicBvh<Point>& tree, QueryKey key,
               const Items& queries, const List& results, bool coherent, const Work& work) {
  const std::string_view name = key == QueryKey::ray ? "the ray span" : "the point span";
  check.on_device(BvhAccess::named(tree));
  check_items(check, name, queries);
  Spans spans{check};
  spans.reads(name, queries.list());
  spans.writes("the output", results);
  check.fits_32_bits({name, queries.list().elements});

  spans.run(queue, [&] {
    if (queries.count() == 0) return;
    const ItemLength n =
        queries.is_counted() ? length_of(check, queue, queries) : ItemLength{spans.length()};
    work(n, query_order(queue, tree, queries, n, key, coherent));
  });
}

}  // namespace bifold::detail
