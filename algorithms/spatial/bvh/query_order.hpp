#pragma once

#include <bifold/bvh.hpp>

#include "algorithms/spatial/bvh/layout.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {

enum class Keyed : std::uint8_t { by_place, as_rays };

/// The indices of the queries, with similar ones together. Empty if they are to be taken as they
/// are.
Scratch query_order(Queue& queue, const Bvh& tree, const Items& queries, Keyed keyed,
                    bool coherent);

/// For a kernel in which each work-item walks a tree.
Range walking_range(const KernelState& kernel, std::size_t count) noexcept;

}  // namespace bifold::detail
