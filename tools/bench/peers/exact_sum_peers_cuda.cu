#include "exact_sum_peers.hpp"
#include "peers_cuda.hpp"

namespace bench::peers {
namespace {

constexpr u32 block_size = 256;

__global__ void add_particles(u32 count, float* grid, const bf::f32x4* __restrict__ particles,
                              u32 side) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  spread_particle(i, particles[i], side, [=](u32 at, float term) { atomicAdd(grid + at, term); });
}

template <class T>
__global__ void add_terms(u32 count, T* sums, const T* __restrict__ terms,
                          const u32* __restrict__ indices) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(sums + indices[i], terms[i]);
}

template <class T, class... Arguments>
Peers by_atomics(bf::Queue& queue, void (*kernel)(u32, T*, Arguments...), u32 count, Out<T> sums,
                 Arguments... arguments) {
  return {{"atomics", "", [=, out = device_pointer(queue, sums), stream = native_stream(queue)] {
             check(cudaMemsetAsync(out, 0, sums.size_bytes(), stream));
             const u32 blocks = (count + block_size - 1) / block_size;
             kernel<<<blocks, block_size, 0, stream>>>(count, out, arguments...);
             check(cudaGetLastError());
           }}};
}

}  // namespace

Peers to_grid(bf::Queue& queue, In<bf::f32x4> particles, u32 side, Out<float> grid) {
  return by_atomics(queue, add_particles, count_of(particles), grid,
                    device_pointer(queue, particles), side);
}

Peers scatter_add(bf::Queue& queue, In<float> terms, In<u32> indices, Out<float> sums) {
  return by_atomics(queue, add_terms<float>, count_of(terms), sums, device_pointer(queue, terms),
                    device_pointer(queue, indices));
}

Peers scatter_add(bf::Queue& queue, In<double> terms, In<u32> indices, Out<double> sums) {
  return by_atomics(queue, add_terms<double>, count_of(terms), sums, device_pointer(queue, terms),
                    device_pointer(queue, indices));
}

}  // namespace bench::peers
