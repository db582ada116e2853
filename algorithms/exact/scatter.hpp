#pragma once

// The routes of scatter_add, which give the same bits. Each has a kernel file that explains it.

#include <bifold/exact_sum.hpp>

#include <cstddef>

#include "hal/launch/run.hpp"

namespace bifold::detail {

/// A checked call with at least one term.
struct Scatter {
  Type term;
  Type index;
  Region terms;
  Region indices;
  Region output;
  LengthArgument length;
  LengthArgument size;  ///< Of the output.

  [[nodiscard]] std::size_t words_per_term() const noexcept { return term.size / sizeof(float); }
  [[nodiscard]] FaultArgument bad_index() const noexcept {
    return {"an index is outside the output", length.call};
  }
};

// These add the terms to `cells`, or return false if their route does not suit the call.

bool scatter_privatized(Queue& queue, const Scatter& call, const SumCells& cells);

/// It may take that many bytes of scratch.
bool scatter_partitioned(Queue& queue, const Scatter& call, const SumCells& cells,
                         std::size_t scratch_bytes);

/// Adds the terms to the output itself, with scratch that does not depend on the output's size.
void scatter_sorted(Queue& queue, const Scatter& call);

}  // namespace bifold::detail
