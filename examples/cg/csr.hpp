#pragma once

#include "triplets.hpp"
#include "types.hpp"

/// Compressed sparse rows of a symmetric matrix with a positive diagonal. Both triangles are kept.
struct Csr {
  u32 size = 0;
  Rows rows;
  Out<u32> starts;   ///< Its row i holds the entries from starts[i] up to starts[i + 1].
  Out<u32> columns;  ///< Ascending within a row. These two may have room to spare.
  Out<f64> values;
  Out<f64> diagonal;
};

/// Sums duplicates. Does not wait: if a sum overflows, a diagonal entry is missing or not positive,
/// or these rows are not symmetric among themselves, the queue's next wait throws a KernelFault
/// whose index is the row.
Csr to_csr(bf::Queue& queue, const bf::Program& program, Triplets triplets);

/// Some of its rows, in the same memory.
Csr part_of(const Csr& a, Rows rows);

/// The number of entries in its rows. Waits.
u32 entries_in(bf::Queue& queue, const Csr& a);
