#include "solver.hpp"

#include "kernels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace {

/// A power of two that brings `b` near 1. Every dot product is scaled by it, which rounds nothing
/// and keeps the squares of values like 1e200 and 1e-200 in range.
f64 scale_for(bf::Queue& queue, const In<f64>& b) {
  const f64 largest = std::max(bf::reduce(queue, b, {.op = bf::Op::max}),
                               -bf::reduce(queue, b, {.op = bf::Op::min}));
  if (largest == 0) {
    throw std::runtime_error{"every row sums to 0: the matrix is singular, not positive definite"};
  }
  return std::ldexp(1.0, -std::clamp(std::ilogb(largest), -1022, 1022));
}

/// The square root of the sum. Waits.
f64 norm(bf::Queue& queue, const In<f64>& squares) {
  const f64 sum = bf::reduce(queue, squares);
  if (!std::isfinite(sum)) {
    throw std::runtime_error{
        "the arithmetic overflowed: the matrix is too badly scaled or singular"};
  }
  return std::sqrt(sum);
}

Solution iterate(bf::Queue& queue, const Csr& a, const SolverOptions& options) {
  const bf::Program program{queue.device(), kernels::solver};
  const auto multiply =
      program.kernel<In<u32>, In<u32>, In<f64>, In<f64>, Out<f64>, Out<f64>, f64, u32>("multiply");
  const auto restart =
      program.kernel<In<f64>, In<f64>, In<f64>, Out<f64>, Out<f64>, Out<f64>, Out<f64>, f64, u32>(
          "restart");
  const auto advance = program.kernel<In<f64>, In<f64>, In<f64>, In<f64>, In<f64>, Out<f64>,
                                      Out<f64>, Out<f64>, Out<f64>, f64, u32, bf::Fault>("advance");
  const auto turn = program.kernel<In<f64>, In<f64>, In<f64>, In<f64>, Out<f64>, u32>("turn");

  const u32 n = a.rows;
  bf::Buffer<f64> b{queue, n}, x{queue, n}, r{queue, n}, p{queue, n}, q{queue, n};
  bf::Buffer<f64> terms{queue, n}, squares{queue, n};
  bf::Buffer<f64> pq{queue, 1}, rz{queue, 1}, next_rz{queue, 1};

  bf::fill(queue, x, 1.0);
  multiply(queue, n, a.starts, a.columns, a.values, x, b, terms, 1.0, n);
  const f64 scale = scale_for(queue, b);
  bf::fill(queue, x, 0.0);

  // Below rounding error the recurrence says nothing about x, and would go on to underflow.
  const f64 target = std::max(options.tolerance, std::numeric_limits<f64>::epsilon());

  // The recurrence for r drifts from b - A x. So x itself is judged, and if it falls short the
  // recurrence starts again from it.
  f64 b_norm = 0;
  for (u32 iterations = 0;;) {
    multiply(queue, n, a.starts, a.columns, a.values, x, q, terms, scale, n);
    restart(queue, n, a.diagonal, b, q, r, p, terms, squares, scale, n);
    bf::reduce(queue, terms, rz);
    const f64 r_norm = norm(queue, squares);
    if (iterations == 0) b_norm = r_norm;
    const f64 residual = r_norm / b_norm;
    if (residual <= options.tolerance) return {std::move(x), iterations, residual};
    if (iterations == options.max_iterations) {
      std::ostringstream message;
      message << "did not converge: the relative residual is " << residual << " after "
              << iterations << " iterations; raise --max-iterations or --tolerance";
      throw std::runtime_error{message.str()};
    }

    // The step lengths stay on the device. The host waits only to learn whether to stop.
    do {
      multiply(queue, n, a.starts, a.columns, a.values, p, q, terms, scale, n);
      bf::reduce(queue, terms, pq);
      advance(queue, n, rz, pq, a.diagonal, p, q, x, r, terms, squares, scale, n, {"p'Ap <= 0"});
      bf::reduce(queue, terms, next_rz);
      turn(queue, n, rz, next_rz, a.diagonal, r, p, n);
      std::swap(rz, next_rz);
      ++iterations;
    } while (norm(queue, squares) / b_norm > target && iterations < options.max_iterations);
  }
}

}  // namespace

Solution solve(bf::Queue& queue, const Csr& a, const SolverOptions& options) {
  try {
    return iterate(queue, a, options);
  } catch (const bf::KernelFault&) {
    throw std::runtime_error{"the matrix is not positive definite: a direction p has p'Ap <= 0"};
  }
}
