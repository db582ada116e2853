#pragma once

// The tuning of the calls by segment, for any GPU. An H100 stood in.

#include <cstddef>

namespace bifold::detail::portable_segment_tuning {

inline constexpr std::size_t threads = 256;
inline constexpr std::size_t resident = 4;
inline constexpr std::size_t groups_per_unit = 16;
inline constexpr std::size_t rounds_in_batch = 4;

/// A work-item's share of a segment, in elements of a scan or entries of a sort.
inline constexpr std::size_t max_items = 8;
inline constexpr std::size_t scan_item_bytes = 32;
inline constexpr std::size_t sort_item_bytes = 64;

}  // namespace bifold::detail::portable_segment_tuning
