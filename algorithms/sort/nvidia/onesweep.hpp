#pragma once

// The sort of long inputs on NVIDIA GPUs. It makes these launches, and never waits for one:
//
//   1. `histogram` counts every digit, and zeroes the tile state. In a large sort it also makes a
//      plan, which skips the digits that do not vary and may leave the low digits to step 4.
//      Before an odd number of passes with no plan, it copies the input to the alternate arrays.
//   2. `onesweep` runs once for each digit. Its tiles find where their keys go by decoupled
//      look-back, which look_back.kernel explains.
//   3. `copy_back` returns the result to the caller's arrays, if a plan has an odd number of
//      passes.
//   4. `local_sort` sorts the buckets that the passes left, if the plan says so.
//   5. `group_sort` sorts the buckets that were too large for step 4.

#include <cstddef>
#include <cstdint>

#include "algorithms/sort/radix.hpp"
#include "algorithms/sort/tuning.hpp"

namespace bifold::detail {

enum class SortValues : std::uint8_t {
  given,
  unwritten_indices,  ///< The first pass makes up 0, 1, 2 and so on. The keys end in no order.
};

/// The program with the kernels `histogram` and `onesweep`.
struct OnesweepVariant {
  RadixTypes types;
  SortShape shape;
  std::size_t count_bytes = 4;  ///< Of a count of keys, and so of a tile descriptor.
  SortValues values = SortValues::given;
  bool ties_look_alike = false;
  bool rewrites_keys = false;  ///< In place, from their histogram.

  /// The first pass reads the alternate arrays, so that an odd number of passes ends in the
  /// primary.
  bool starts_in_alternate = false;

  bool operator==(const OnesweepVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

OnesweepVariant onesweep_variant(const SortCall& call, SortValues values);

struct LocalSortVariant {
  RadixTypes types;
  bool tags_are_keys = false;  ///< See cell_tags.kernel.

  bool operator==(const LocalSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

LocalSortVariant local_sort_variant(const SortCall& call);

void sort_by_onesweep(Queue& queue, const SortCall& call, SortValues values);

}  // namespace bifold::detail
