#include "csr.hpp"

#include "kernels.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace {

Csr compress(bf::Queue& queue, Triplets& triplets) {
  auto& [rows, keys, values] = triplets;
  const u64 room = keys.size();
  Csr a{rows, {queue, u64{rows} + 1}, {queue, room}, {queue, room}, {queue, rows}};

  // The sort is stable, so duplicates stay in input order.
  const int key_bits = static_cast<int>(std::bit_width(u64{rows} * rows));
  bf::sort_by_key(queue, keys, values, {.end_bit = key_bits});

  // The number of distinct keys stays on the device, as the length of `entries`.
  bf::Buffer<u64> distinct{queue, room};
  bf::Buffer<u32> count{queue, 1};
  bf::reduce_by_key(queue, keys, values, distinct, a.values, count);
  const bf::CountedSpan<u64> entries = bf::counted(distinct, count);
  bf::transform(queue, {"key % rows", {{"key", entries}, {"rows", rows}}}, a.columns);

  bf::Buffer<u64> first_keys{queue, a.starts.size()};
  bf::iota(queue, first_keys, 0, rows);
  bf::lower_bound(queue, entries, first_keys, a.starts);
  return a;
}

}  // namespace

Csr to_csr(bf::Queue& queue, Triplets triplets) {
  // Checked first, or a short file could claim billions of rows and get memory for them all.
  if (triplets.keys.size() < triplets.rows) {
    throw std::runtime_error{"a diagonal entry is missing: there are " +
                             std::to_string(triplets.rows) + " rows, but only " +
                             std::to_string(triplets.keys.size()) + " entries"};
  }

  const bf::Program program{queue.device(), kernels::csr};
  const auto check_finite = program.kernel<In<u32>, In<f64>, u32, bf::Fault>("check_finite");
  const auto take_diagonal =
      program.kernel<In<u32>, In<u32>, In<f64>, Out<f64>, u32, bf::Fault>("take_diagonal");
  const auto check_symmetry =
      program.kernel<In<u32>, In<u32>, In<f64>, In<f64>, u32, bf::Fault>("check_symmetry");

  Csr a = compress(queue, triplets);
  check_finite(queue, a.rows, a.starts, a.values, a.rows,
               {"has duplicate entries whose sum overflows"});
  take_diagonal(queue, a.rows, a.starts, a.columns, a.values, a.diagonal, a.rows,
                {"has a missing or non-positive diagonal entry"});
  check_symmetry(queue, a.rows, a.starts, a.columns, a.values, a.diagonal, a.rows,
                 {"differs from its column: the matrix is not symmetric"});
  return a;
}
