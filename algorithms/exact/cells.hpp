#pragma once

// The host's side of cell_layout.kernel, for an accumulator and for the calls that use one as
// scratch. Nothing here checks its arguments, or shows in a trace.

#include <bifold/exact_sum.hpp>

#include <cstddef>
#include <cstdint>

#include "hal/runtime/checks.hpp"

namespace bifold::detail {

inline constexpr std::size_t most_sum_cells = (std::size_t{1} << 40U) - 1;

/// The range that takes every finite term.
SumRange full_range(const Type& term);

/// Refuses options that are not positive and finite, or are the wrong way round.
SumRange range_for(const Checks& check, const Type& term, const AccumulatorOptions& options);

/// Its words, and one more for its flags and carries.
constexpr std::size_t cell_bytes(const SumRange& range) noexcept {
  return (range.planes + 1) * sizeof(std::uint64_t);
}

SumCells zeroed_cells(Queue& queue, std::size_t count, const SumRange& range);

// The two arguments from which a kernel makes a `bf_SumCells`.
Region memory_of(const SumCells& cells) noexcept;
std::uint64_t shape_of(const SumCells& cells) noexcept;

void read_cells(Queue& queue, const Type& term, const SumCells& cells, const Region& totals);

/// Each cell that has terms is added to its total, with one rounding. For the full range only.
void add_to_totals(Queue& queue, const Type& term, const SumCells& cells, const Region& totals);

void clear_cells(Queue& queue, const Type& term, const SumCells& cells);

/// One new cell that holds the sum of `values`.
SumCells summed_cell(Queue& queue, const Type& term, const Region& values,
                     const LengthArgument& length);

}  // namespace bifold::detail
