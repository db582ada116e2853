#pragma once

// The tuning of the segmented scan and reduction. The values for GPUs were found on an H100.

#include <cstddef>

namespace bifold::detail::segmented_scan_tuning {

inline constexpr std::size_t threads = 256;
inline constexpr std::size_t resident = 4;                  ///< Groups for each multiprocessor.
inline constexpr std::size_t writing_groups_per_unit = 16;  ///< A reduction launches `resident`.

// A lane's share of a tile.
inline constexpr std::size_t thread_item_bytes = 64;
inline constexpr std::size_t max_thread_items = 8;
inline constexpr std::size_t reducing_lane_bytes = 128;  ///< When a whole warp only reduces.

inline constexpr std::size_t short_segment = 32;       ///< One lane scans this many elements alone.
inline constexpr std::size_t batched_elements = 1024;  ///< A team takes about this many at once.
inline constexpr std::size_t chunk = 1024;

/// An input up to this length is not divided into chunks: one team soon scans even all of it.
inline constexpr std::size_t unchunked_up_to = 32768;

inline constexpr std::size_t cpu_batch = 256;  ///< The most segments that a team takes at once.
inline constexpr std::size_t cpu_teams_per_core = 4;

}  // namespace bifold::detail::segmented_scan_tuning
