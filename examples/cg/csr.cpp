#include "csr.hpp"

#include "kernels.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace {

Csr compress(bf::Queue& queue, const bf::Program& program, Triplets& triplets) {
  const auto mark_firsts = program.kernel<In<u64>, Out<u32>, u64>("mark_firsts");
  const auto sum_duplicates =
      program.kernel<In<u64>, In<f64>, In<u32>, Out<u32>, Out<f64>, u64, u32>("sum_duplicates");
  const auto find_starts = program.kernel<In<u64>, In<u32>, Out<u32>, u64, u32>("find_starts");

  auto& [rows, keys, values] = triplets;
  const u64 count = keys.size();

  // The sort is stable, so duplicates stay in input order.
  const int key_bits = static_cast<int>(std::bit_width(u64{rows} * rows));
  bf::sort_by_key(queue, keys, values, {.end_bit = key_bits});

  // Each triplet's place in the result, and after them the number of places.
  bf::Buffer<u32> places{queue, count + 1};
  const bf::Span<u32> firsts = places.subspan(0, count);
  const bf::Span<u32> total = places.subspan(count);
  mark_firsts(queue, count, keys, firsts, count);
  bf::exclusive_scan(queue, firsts, firsts, {.total = total});
  const u32 entries = bf::to_host(queue, total).front();

  Csr a{rows, {queue, u64{rows} + 1}, {queue, entries}, {queue, entries}, {queue, rows}};
  sum_duplicates(queue, count, keys, values, places, a.columns, a.values, count, rows);
  find_starts(queue, a.starts.size(), keys, places, a.starts, count, rows);
  return a;
}

/// Waits for a check, and restates its fault with the row counted from 1, as files count.
void await_check(bf::Queue& queue, const std::string& problem) {
  try {
    queue.finish();
  } catch (const bf::KernelFault& fault) {
    throw std::runtime_error{"row " + std::to_string(fault.index() + 1) + " " + problem};
  }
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

  Csr a = compress(queue, program, triplets);
  check_finite(queue, a.rows, a.starts, a.values, a.rows, {"overflow"});
  await_check(queue, "has duplicate entries whose sum overflows");
  take_diagonal(queue, a.rows, a.starts, a.columns, a.values, a.diagonal, a.rows, {"bad diagonal"});
  await_check(queue, "has a missing or non-positive diagonal entry");
  check_symmetry(queue, a.rows, a.starts, a.columns, a.values, a.diagonal, a.rows, {"asymmetry"});
  await_check(queue, "differs from its column: the matrix is not symmetric");
  return a;
}
