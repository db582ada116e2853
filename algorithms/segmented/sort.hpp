#pragma once

// The segmented sorts, between which `dispatch_segmented_sort` chooses.

#include <cstddef>

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct WarpSortVariant {
  RadixTypes types;
  std::size_t offset_bytes = 0;
  bool ties_look_alike = false;  ///< Keys that tie are identical, so stability cannot be seen.

  bool operator==(const WarpSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

WarpSortVariant warp_sort_variant(const SortCall& call, const Segments& segments);

/// For NVIDIA GPUs. Part of a warp sorts a short segment, a small group sorts a medium one, and a
/// large group sorts a long one.
void sort_segments_by_length(Queue& queue, const SortCall& call, const Segments& segments);

struct PortableSegmentedSortVariant {
  RadixTypes types;
  std::size_t offset_bytes = 0;

  bool operator==(const PortableSegmentedSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// For any device. Sorts all the elements by key, and then stably by segment.
void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
