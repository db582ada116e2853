#pragma once

#include "triplets.hpp"
#include "types.hpp"

/// A symmetric matrix with a positive diagonal, as compressed sparse rows. Both triangles are kept.
struct Csr {
  u32 rows = 0;
  bf::Buffer<u32> starts;   ///< Row i holds the entries from starts[i] up to starts[i + 1].
  bf::Buffer<u32> columns;  ///< Ascending within a row. These two may have room to spare.
  bf::Buffer<f64> values;
  bf::Buffer<f64> diagonal;
};

/// Sums duplicates. Does not wait: if a sum overflows, a diagonal entry is missing or not positive,
/// or the matrix is not symmetric, the queue's next wait throws a KernelFault whose index is the
/// row.
Csr to_csr(bf::Queue& queue, Triplets triplets);
