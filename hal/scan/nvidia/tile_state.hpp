#pragma once

// The host's side of tile_state.kernel, and what else the single-pass kernels share.

#include <bifold/detail/region.hpp>

#include <cstddef>
#include <string_view>

#include "hal/launch/run.hpp"

namespace bifold::detail {

inline constexpr std::size_t warp_size = 32;

/// The queue's tile state, large enough for that many tiles' totals. It is for the next launch
/// only, which must keep the rules of tickets.kernel.
Region tile_state_for(Queue& queue, std::size_t tiles, std::size_t element_size);

inline constexpr std::size_t zeroed_scratch_words = 2049;

/// That many 64-bit zeros, which a kernel may use if it leaves them as it found them.
Region zeroed_scratch(Queue& queue);

/// A program for groups of `threads`, with so few registers that a multiprocessor holds `resident`
/// groups. It gets THREADS and RESIDENT.
ProgramSpec spec_with_launch_bounds(std::string_view path, std::size_t threads,
                                    std::size_t resident);

/// Persistent groups: as many as the device holds at once, but no more than `wanted`.
std::size_t resident_groups(const Queue& queue, std::size_t wanted, std::size_t resident);

}  // namespace bifold::detail
