#pragma once

// The untyped sort behind every other. It is a stable radix sort on all devices:
// - On NVIDIA GPUs, nvidia/enumeration_sort.hpp and nvidia/group_sort.hpp take short inputs, and
//   nvidia/onesweep.hpp the rest.
// - cpu/sort.hpp is for CPUs, and portable/sort.hpp for all other GPUs.

#include <bifold/detail/argument.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/detail/type.hpp>
#include <bifold/queue.hpp>

#include <optional>

namespace bifold::detail {

struct SortCall {
  Type key;
  Region keys;
  std::optional<Region> values;
  LengthArgument length;
  bool descending = false;
  unsigned begin_bit = 0;
  unsigned end_bit = 0;
};

/// Runs the sort with the vendor's library, or with the device's family of kernels.
void dispatch_sort(Queue& queue, const SortCall& call);

/// Sorts as if the values, which are integers, held 0, 1, 2 and so on, and leaves the keys in no
/// order. Returns false, having done nothing, where that is no quicker than numbering them first.
bool sort_unwritten_indices(Queue& queue, const SortCall& call);

/// For keys that the call has sorted: replaces each 64-bit bound by the number of them whose bit
/// range, read as the unsigned number that ascends in that order, is at most the bound.
void count_sorted(Queue& queue, const SortCall& sorted, const Region& bounds);

}  // namespace bifold::detail
