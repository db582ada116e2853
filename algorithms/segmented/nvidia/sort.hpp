#pragma once

// The segmented sort for NVIDIA GPUs.

#include <cstddef>

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/sort/nvidia/group_sort.hpp"
#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct WarpSortVariant {
  RadixTypes types;
  std::size_t offset_bytes = 0;
  bool ties_look_alike = false;

  bool operator==(const WarpSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

WarpSortVariant warp_sort_variant(const SortCall& call, const Segments& segments);

struct FewSegmentsVariant {
  GroupSortVariant sort;
  std::size_t offset_bytes = 0;

  bool operator==(const FewSegmentsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// Whether the segments are long, and so few that the device holds a large group for each.
bool suits_group_for_each(const Queue& queue, const SortCall& call, const Segments& segments);

/// Makes a single launch.
void sort_with_group_for_each(Queue& queue, const SortCall& call, const Segments& segments);

/// Part of a warp sorts a short segment, a small group sorts a medium one, and a
/// large group sorts a long one.
void sort_segments_by_length(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
