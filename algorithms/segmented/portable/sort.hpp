#pragma once

// The segmented sort for any GPU.

#include "algorithms/segmented/portable/packing.hpp"
#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct ShortSortVariant : TeamShape {
  RadixTypes types;
  bool ties_look_alike = false;

  bool operator==(const ShortSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

struct LongSortVariant {
  PortableGroup group;
  RadixTypes types;

  bool operator==(const LongSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// A team of work-items sorts a segment that fits a tile, and a whole group sorts a longer one.
void sort_segments_portably(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
