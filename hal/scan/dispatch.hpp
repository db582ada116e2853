#pragma once

// The untyped scan behind every scan and reduction. Its arguments arrive checked. A length may be
// 0, and an empty region among the outputs is not wanted. If it throws OutOfMemory, it has written
// nothing. The same holds for each algorithm's `dispatch.hpp`.

#include <bifold/detail/argument.hpp>
#include <bifold/detail/fold.hpp>
#include <bifold/detail/formula.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>

namespace bifold::detail {

// NOLINTBEGIN(cppcoreguidelines-avoid-const-or-ref-data-members): it lasts for one call

/// A scan, or without an output a reduction.
struct ScanCall {
  const Fold& fold;
  const Formula& input;
  LengthArgument length;
  bool inclusive = false;
  Region output = {};
  Region total = {};
};

// NOLINTEND(cppcoreguidelines-avoid-const-or-ref-data-members)

/// Runs the call with the vendor's library, or with the device's family of kernels.
void dispatch_scan(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
