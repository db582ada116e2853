#include "cases/small_step.hpp"
#include "peers_cuda.hpp"

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace bench {
namespace {

using u32 = std::uint32_t;

constexpr u32 block_size = 256;

__device__ u32 thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void bin(const u32* positions, u32* cells, u32* order, int bits, u32 n) {
  const u32 i = thread_index();
  if (i >= n) return;
  cells[i] = positions[i] >> (32 - bits);
  order[i] = i;
}

__global__ void count(const u32* cells, u32* entries, u32 n) {
  const u32 i = thread_index();
  if (i >= n) return;
  u32 found = 1;
  for (u32 k = 1; k < 4; ++k) found += i + k < n && cells[i + k] == cells[i];
  entries[i] = found;
}

// Also tells the host how long the list is.
__global__ void fill(const u32* positions, const u32* cells, const u32* order, const u32* starts,
                     u32* owners, float* pulls, u32* length, u32 n) {
  const u32 i = thread_index();
  if (i >= n) return;
  for (u32 k = 0; k < 4 && i + k < n && cells[i + k] == cells[i]; ++k) {
    owners[starts[i] + k] = order[i];
    pulls[starts[i] + k] =
        static_cast<float>(static_cast<int>(positions[order[i + k]] - positions[order[i]]) >> 10);
  }
  if (i == n - 1) *length = starts[i] + 1;
}

__global__ void integrate(u32* positions, const u32* owners, const float* forces, u32 n) {
  const u32 i = thread_index();
  if (i < n) positions[owners[i]] += (owners[i] * 0x9e3779b9U >> 8) + static_cast<int>(forces[i]);
}

}  // namespace

Peers small_step_peers(bf::Queue& queue, Swarm& swarm) {
  u32* pinned = nullptr;
  check(cudaMallocHost(&pinned, sizeof(u32)));
  const std::shared_ptr<u32> length{pinned, cudaFreeHost};
  const auto at = [&](auto& buffer) { return device_pointer(queue, buffer); };
  return {thrust_peer(
      queue, [length, stream = native_stream(queue), bits = swarm.cell_bits,
              n = static_cast<u32>(swarm.positions.size()), positions = at(swarm.positions),
              cells = at(swarm.cells), order = at(swarm.order), starts = at(swarm.starts),
              owners = at(swarm.owners), run_owners = at(swarm.run_owners), pulls = at(swarm.pulls),
              forces = at(swarm.forces)](auto policy) {
        const u32 blocks = (n + block_size - 1) / block_size;
        bin<<<blocks, block_size, 0, stream>>>(positions, cells, order, bits, n);
        thrust::stable_sort_by_key(policy, cells, cells + n, order);
        count<<<blocks, block_size, 0, stream>>>(cells, starts, n);
        thrust::exclusive_scan(policy, starts, starts + n, starts);
        fill<<<blocks, block_size, 0, stream>>>(positions, cells, order, starts, owners, pulls,
                                                length.get(), n);
        check(cudaStreamSynchronize(stream));
        const auto ends =
            thrust::reduce_by_key(policy, owners, owners + *length, pulls, run_owners, forces);
        integrate<<<blocks, block_size, 0, stream>>>(positions, run_owners, forces,
                                                     static_cast<u32>(ends.first - run_owners));
      })};
}

}  // namespace bench
