#include "csr.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace {

Csr compress(bf::Queue& queue, Triplets& triplets) {
  auto& [size, rows, keys, values] = triplets;
  const u64 room = keys.size();
  const Csr a{size,
              rows,
              bf::Buffer<u32>{queue, u64{rows.count} + 1},
              bf::Buffer<u32>{queue, room},
              bf::Buffer<f64>{queue, room},
              bf::Buffer<f64>{queue, rows.count}};

  // The sort is stable, so duplicates stay in input order.
  const int key_bits = static_cast<int>(std::bit_width(u64{size} * size));
  bf::sort_by_key(queue, keys, values, {.end_bit = key_bits});

  // The number of distinct keys stays on the device, as the length of `entries`.
  bf::Buffer<u64> distinct{queue, room};
  bf::Buffer<u32> count{queue, 1};
  bf::reduce_by_key(queue, keys, values, distinct, a.values, count);
  const bf::CountedSpan<u64> entries = bf::counted(distinct, count);
  bf::transform(queue, {"key % size", {{"key", entries}, {"size", size}}}, a.columns);

  bf::Buffer<u64> first_keys{queue, a.starts.size()};
  bf::iota(queue, first_keys, u64{rows.first} * size, size);
  bf::lower_bound(queue, entries, first_keys, a.starts);
  return a;
}

}  // namespace

Csr to_csr(bf::Queue& queue, const bf::Program& program, Triplets triplets) {
  // Checked first, or a short file could claim billions of rows and get memory for them all.
  if (triplets.keys.size() < triplets.rows.count) {
    throw std::runtime_error{"a diagonal entry is missing: there are " +
                             std::to_string(triplets.size) + " rows, but only " +
                             std::to_string(triplets.keys.size()) + " entries"};
  }

  const auto check_finite = program.kernel<In<u32>, In<f64>, Rows, bf::Fault>("check_finite");
  const auto take_diagonal =
      program.kernel<In<u32>, In<u32>, In<f64>, Out<f64>, Rows, bf::Fault>("take_diagonal");
  const auto check_symmetry =
      program.kernel<In<u32>, In<u32>, In<f64>, In<f64>, Rows, bf::Fault>("check_symmetry");

  Csr a = compress(queue, triplets);
  check_finite(queue, a.rows.count, a.starts, a.values, a.rows,
               {"has duplicate entries whose sum overflows"});
  take_diagonal(queue, a.rows.count, a.starts, a.columns, a.values, a.diagonal, a.rows,
                {"has a missing or non-positive diagonal entry"});
  check_symmetry(queue, a.rows.count, a.starts, a.columns, a.values, a.diagonal, a.rows,
                 {"differs from its column: the matrix is not symmetric"});
  return a;
}

Csr part_of(const Csr& a, Rows rows) {
  const u32 skipped = rows.first - a.rows.first;
  return {a.size,    rows,     a.starts.subspan(skipped, u64{rows.count} + 1),
          a.columns, a.values, a.diagonal.subspan(skipped, rows.count)};
}

u32 entries_in(bf::Queue& queue, const Csr& a) {
  const auto start = [&](u32 row) { return bf::to_host(queue, a.starts.subspan(row, 1)).front(); };
  return start(a.rows.count) - start(0);
}
