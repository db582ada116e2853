#pragma once

// The sort for any device. In each pass, every group counts the digits of its chunk of the keys in
// one launch, and scatters the chunk in another.

#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct PortableSortVariant {
  RadixTypes types;

  bool operator==(const PortableSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void sort_portably(Queue& queue, const SortCall& call);

}  // namespace bifold::detail
