#pragma once

// The sort for any GPU. onesweep.kernel describes the method.

#include <cstddef>
#include <string_view>

#include "algorithms/sort/radix.hpp"
#include "algorithms/sort/tuning.hpp"
#include "hal/scan/portable/group.hpp"

namespace bifold::detail {

/// The program at `path`, with the macros that tile.kernel needs.
ProgramSpec tile_sort_spec(std::string_view path, const PortableGroup& group,
                           const RadixTypes& types, std::size_t count_bytes);

struct PortableSortVariant {
  PortableGroup group;
  RadixTypes types;
  unsigned count_bits = 30;  ///< In each word of a descriptor.
  bool wide_counts = false;  ///< Whether a count may need two words.
  std::size_t polls = portable_sort_tuning::polls;

  static PortableSortVariant of(const Queue& queue, const SortCall& call);
  bool operator==(const PortableSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void sort_portably(Queue& queue, const SortCall& call, PortableSortVariant variant);

}  // namespace bifold::detail
