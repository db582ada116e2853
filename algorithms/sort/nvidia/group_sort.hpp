#pragma once

// The sort for NVIDIA GPUs in which one group makes all the passes over a segment.

#include "algorithms/sort/radix.hpp"
#include "algorithms/sort/tuning.hpp"

namespace bifold::detail {

struct GroupSortVariant {
  RadixTypes types;
  SortShape shape;

  bool operator==(const GroupSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// The variant with the largest tile that the call's keys allow.
GroupSortVariant group_sort_variant(const SortCall& call);

/// Segments that an earlier kernel has listed. With no entries, all the keys are one segment.
struct SegmentList {
  Region entries;   ///< A 32-bit start and size for each segment.
  Region counters;  ///< The 32-bit length of the list, and a zero from which segments are claimed.
};

/// A compiled variant of group_sort.kernel.
class GroupSort {
 public:
  GroupSort(Queue& queue, const GroupSortVariant& variant);

  /// Sorts each listed segment of the primary arrays, in one launch.
  void sort(Queue& queue, const SortCall& call, const RadixPasses& passes,
            const SegmentList& list) const;

 private:
  const KernelState* kernel_;
  SortShape shape_;
};

/// Whether the input is so short that onesweep's launches would cost more than the work.
bool suits_one_group(const SortCall& call);

void sort_in_one_group(Queue& queue, const SortCall& call);

}  // namespace bifold::detail
