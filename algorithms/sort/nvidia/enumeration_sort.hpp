#pragma once

// The host's side of enumeration_sort.kernel.

#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct EnumerationSortVariant {
  RadixTypes types;

  bool operator==(const EnumerationSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// Whether the keys fit its tile, and each of its groups has a multiprocessor to itself.
bool suits_enumeration(const Queue& queue, const SortCall& call);

void sort_by_enumeration(Queue& queue, const SortCall& call);

}  // namespace bifold::detail
