#pragma once

// The sort for CPUs, which partitions the keys into buckets and sorts each within the cache.

#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct CpuSortVariant {
  RadixTypes types;

  bool operator==(const CpuSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void sort_on_cpu(Queue& queue, const SortCall& call);

}  // namespace bifold::detail
