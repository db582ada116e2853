#pragma once

// The tuning of the segmented scans and reductions. The values for GPUs were found on an H100 and
// an H200.

#include <cstddef>

namespace bifold::detail::segmented_scan_tuning {

// The consecutive elements that one work-item combines at a time.
inline constexpr std::size_t thread_item_bytes = 64;
inline constexpr std::size_t max_thread_items = 8;

/// An input up to this length is not divided into chunks: one team soon takes even all of it.
inline constexpr std::size_t unchunked_up_to = 32768;

inline constexpr std::size_t batched_elements = 1024;  ///< A team takes about this many at once.

// NVIDIA GPUs.

inline constexpr std::size_t threads = 64;

/// Groups for each multiprocessor. Larger elements need more registers.
constexpr std::size_t resident(std::size_t element_bytes) { return element_bytes <= 4 ? 16 : 10; }

inline constexpr std::size_t waves = 4;  ///< How many times the groups may fill the device.

inline constexpr std::size_t short_segment = 32;  ///< One lane reduces this many elements alone.
inline constexpr std::size_t lane_bytes = 128;    ///< What a lane loads at once of a long segment.

/// Chunks are as large as leaves enough of them, because each costs a search even where no segment
/// holds it.
inline constexpr std::size_t enough_chunks = 1024;
inline constexpr std::size_t smallest_chunk = 1024;
inline constexpr std::size_t largest_chunk = 16384;

/// A short input of few segments has a group for each.
struct FewSegments {
  std::size_t up_to = 256;
  std::size_t up_to_elements = 131072;
  std::size_t threads = 256;
};
inline constexpr FewSegments few_segments;

// CPUs.

inline constexpr std::size_t cpu_chunk = 1024;
inline constexpr std::size_t cpu_batch =
    256;  ///< The most segments that a work-item takes at once.
inline constexpr std::size_t cpu_teams_per_core = 4;

}  // namespace bifold::detail::segmented_scan_tuning
