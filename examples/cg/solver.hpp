#pragma once

#include "csr.hpp"
#include "ranks.hpp"
#include "types.hpp"

struct SolverOptions {
  f64 tolerance = 1e-8;
  u32 max_iterations = 100'000;
};

struct Solution {
  bf::Buffer<f64> x;  ///< This rank's part.
  u32 iterations = 0;
  f64 residual = 0;  ///< |b - A x| / |b|, computed from x. At most the tolerance.
};

/// Solves A x = b for b = A 1 by Jacobi-preconditioned conjugate gradients, starting from x = 0.
/// Throws std::runtime_error if it does not converge or finds that A is not positive definite.
Solution solve(bf::Queue& queue, const bf::Program& program, Ranks& ranks, Csr& a,
               const SolverOptions& options);
