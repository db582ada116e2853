#pragma once

// The ranges that the tree's kernels are launched over.

#include "algorithms/spatial/bvh/tuning.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

/// A group for each tile. On a CPU, one work-item loops over all of a tile, and the
/// barriers cost nothing.
template <class... Args>
Range tile_groups(const Queue& queue, const Kernel<Args...>& kernel, std::size_t tiles,
                  std::size_t group_size) {
  const bool serial = queue.device().info().kind == DeviceKind::cpu;
  return whole_groups(tiles, group_size_up_to(serial ? 1 : group_size, queue, kernel));
}

inline std::size_t filling_items(const Queue& queue) {
  return bvh_tuning::filling_items_per_unit * queue.device().info().compute_units;
}

/// For a kernel in which each of `count` work-items traverses a tree.
template <class... Args>
Range traversal_range(const Queue& queue, const Kernel<Args...>& kernel, std::size_t count) {
  const std::size_t group = group_size_up_to(bvh_tuning::traversal_group_size, queue, kernel);
  return whole_groups(divide_up(count, group), group);
}

}  // namespace bifold::detail
