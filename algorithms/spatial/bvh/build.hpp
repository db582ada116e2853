#pragma once

#include <bifold/bvh.hpp>

#include <optional>

#include "algorithms/spatial/geometry/items.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// Checks the arguments and builds. `items` are the vertices, the boxes or the points.
template <class Point>
void build_tree(const Checks& check, Queue& queue, BasicBvh<Point>& tree, PrimitiveKind kind,
                const Items& items, const std::optional<Items>& triangles = std::nullopt);

template <class Point>
void refit_tree(Queue& queue, BasicBvh<Point>& tree, PrimitiveKind kind, const Items& items);

}  // namespace bifold::detail
