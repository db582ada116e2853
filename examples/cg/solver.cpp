#include "solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

/// The only wait of one process: for |r| and the last p'Ap, which lie side by side.
f64 await_norm(bf::Queue& queue, const In<f64>& norm_and_pq) {
  const std::vector<f64> both = bf::to_host(queue, norm_and_pq);
  if (both[1] <= 0) {
    throw std::runtime_error{"the matrix is not positive definite: a direction p has p'Ap <= 0"};
  }
  if (!std::isfinite(both[0])) {
    throw std::runtime_error{
        "the arithmetic overflowed: the matrix is too badly scaled or singular"};
  }
  return both[0];
}

}  // namespace

// The usual names: residual r, direction p, q = A p, and z = r / d for the diagonal d.
Solution solve(bf::Queue& queue, const bf::Program& program, Ranks& ranks, Csr& a,
               const SolverOptions& options) {
  const auto product =
      program.kernel<In<u32>, In<u32>, In<f64>, In<f64>, Out<f64>, u32>("multiply");
  const u32 n = a.rows.count;
  ranks.connect(queue, a);
  const auto multiply = [&](const In<f64>& from, const Out<f64>& to) {
    product(queue, n, a.starts, a.columns, a.values, ranks.with_halo(queue, from), to, n);
  };

  bf::Buffer<f64> b{queue, n}, x{queue, n}, r{queue, n}, p{queue, n}, q{queue, n};
  bf::Buffer<f64> scale{queue, 1}, rz{queue, 1}, old_rz{queue, 1};
  bf::Buffer<f64> watched = bf::to_device(queue, std::vector{0.0, 1.0});
  const Out<f64> r_norm = watched.subspan(0, 1), pq = watched.subspan(1);

  bf::fill(queue, x, 1.0);
  multiply(x, b);
  bf::fill(queue, x, 0.0);

  // Dot products are scaled by s, which keeps them in range for entries like 1e300 and 1e-300.
  ranks.transform_reduce(queue, {"1 / abs(b)", {{"b", b}}}, scale, {bf::Op::min, 1e300});
  const bf::Operand s{"s", bf::scalar(scale)}, d{"d", a.diagonal};
  const bf::Expression r_dot_z{"s * r * (r / d)", {s, {"r", r}, d}};

  // Each expression's text is compiled once, so what differs between its uses is an operand.
  const auto step = [&](const Out<f64>& y, f64 sign, const In<f64>& along) {
    const bf::Operand over{"rz", bf::scalar(rz)}, under{"pq", bf::scalar(pq)};
    bf::transform(
        queue, {"fma(sign * rz / pq, v, y)", {{"sign", sign}, over, under, {"v", along}, {"y", y}}},
        y);
  };

  // Below rounding error the recurrence says nothing about x, and would go on to underflow.
  const f64 target = std::max(options.tolerance, std::numeric_limits<f64>::epsilon());

  // The recurrence for r drifts from b - A x. So x itself is judged, and if it falls short the
  // recurrence starts again from it.
  f64 b_norm = 0;
  for (u32 iterations = 0;;) {
    multiply(x, q);
    bf::transform(queue, {"b - q", {{"b", b}, {"q", q}}}, r);
    ranks.norm(queue, r, r_norm);
    const f64 left = await_norm(queue, watched);
    if (iterations == 0) b_norm = left;
    if (b_norm == 0) {
      throw std::runtime_error{
          "every row sums to 0: the matrix is singular, not positive definite"};
    }
    if (left / b_norm <= options.tolerance) return {std::move(x), iterations, left / b_norm};
    if (iterations == options.max_iterations) {
      std::ostringstream message;
      message << "did not converge: the relative residual is " << left / b_norm << " after "
              << iterations << " iterations; raise --max-iterations or --tolerance";
      throw std::runtime_error{message.str()};
    }

    ranks.transform_reduce(queue, r_dot_z, rz);
    const u32 started_at = iterations;
    do {
      const bf::Operand now{"now", bf::scalar(rz)}, was{"was", bf::scalar(old_rz)};
      const bf::Operand first{"first", u32{iterations == started_at}};
      bf::transform(
          queue,
          {"first ? r / d : fma(now / was, p, r / d)", {first, now, was, {"p", p}, {"r", r}, d}},
          p);
      multiply(p, q);
      ranks.transform_reduce(queue, {"s * q * p", {s, {"q", q}, {"p", p}}}, pq);
      step(x, 1, p);
      step(r, -1, q);
      std::swap(rz, old_rz);
      ranks.transform_reduce(queue, r_dot_z, rz);
      ranks.norm(queue, r, r_norm);
      ++iterations;
    } while (await_norm(queue, watched) / b_norm > target && iterations < options.max_iterations);
  }
}
