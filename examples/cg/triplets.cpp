#include "triplets.hpp"

#include "kernels.hpp"

Triplets poisson(bf::Queue& queue, u32 grid) {
  const u32 rows = grid * grid * grid;
  const u64 count = u64{7} * rows;
  Triplets triplets{rows, {queue, count}, {queue, count}};

  const bf::Program program{queue.device(), kernels::triplets};
  const auto stencil = program.kernel<Out<u64>, Out<f64>, u32, u32>("stencil");
  stencil(queue, rows, triplets.keys, triplets.values, grid, rows);
  return triplets;
}
