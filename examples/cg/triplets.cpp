#include "triplets.hpp"

Triplets poisson(bf::Queue& queue, const bf::Program& program, u32 grid, Rows rows) {
  const u64 count = u64{7} * rows.count;
  Triplets triplets{grid * grid * grid, rows, {queue, count}, {queue, count}};

  const auto stencil = program.kernel<Out<u64>, Out<f64>, u32, u32, u32>("stencil");
  stencil(queue, rows.count, triplets.keys, triplets.values, grid, rows.first, rows.count);
  return triplets;
}
