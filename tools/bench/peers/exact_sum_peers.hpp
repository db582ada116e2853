#pragma once

// The peers of the exact sums: kernels with plain float atomics, which first clear their output.

#include <cmath>
#include <cstddef>

#include "algorithm_peers.hpp"

#ifdef __CUDACC__
#define BENCH_HOST_DEVICE __host__ __device__
#else
#define BENCH_HOST_DEVICE
#endif

namespace bench::peers {

constexpr u32 particles_in_a_cell = 8;

/// The quadratic B-spline, at node 0, 1 or 2.
BENCH_HOST_DEVICE inline float spline_weight(float offset, u32 node) {
  const float reach = node == 0 ? 0.5F - offset : 0.5F + offset;
  return node == 1 ? std::fma(-offset, offset, 0.75F) : 0.5F * reach * reach;
}

/// Calls `add(index, term)` as to_grid.kernel calls `accumulate`, for the peer and for the check.
/// The particles fill a cube of `side` cells each way, in the cells' order, and x, y and z are a
/// particle's offset from its cell's centre. The grid has `side + 2` nodes each way, of 4 numbers.
template <class Add>
BENCH_HOST_DEVICE void spread_particle(u32 index, bf::f32x4 p, u32 side, Add add) {
  const u32 cell = index / particles_in_a_cell;
  const u32 row = side + 2;
  const u32 first = (((cell / side / side * row) + (cell / side % side)) * row) + (cell % side);
  for (u32 z = 0; z < 3; ++z) {
    for (u32 y = 0; y < 3; ++y) {
      for (u32 x = 0; x < 3; ++x) {
        const float weight = spline_weight(p.x, x) * spline_weight(p.y, y) * spline_weight(p.z, z);
        const u32 at = 4 * (first + (((z * row) + y) * row) + x);
        add(at, weight);
        add(at + 1, weight * p.x);
        add(at + 2, weight * p.y);
        add(at + 3, weight * p.w);
      }
    }
  }
}

Peers to_grid(bf::Queue& queue, In<bf::f32x4> particles, u32 side, Out<float> grid);
Peers scatter_add(bf::Queue& queue, In<float> terms, In<u32> indices, Out<float> sums);
Peers scatter_add(bf::Queue& queue, In<double> terms, In<u32> indices, Out<double> sums);

}  // namespace bench::peers
