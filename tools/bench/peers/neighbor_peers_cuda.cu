// The usual search: cells as wide as the radius, a sort by cell, and a thread for each sorted point
// that looks through 27 cells.

#include "cases/neighbor_cases.hpp"
#include "peers_cuda.hpp"

#include <thrust/scan.h>
#include <thrust/sort.h>

namespace bench {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u32 block_size = 256;

struct Cells {
  int across;
  u32 n;
  u32 *keys, *order;
  uint2* ranges;
  float4* sorted;  // with the index in w

  __device__ int along(float x) const { return min(static_cast<int>(x * across), across - 1); }
  __device__ u32 key(int x, int y, int z) const { return (z * across + y) * across + x; }
};

__global__ void find_keys(const bf::Point3f* points, Cells cells) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cells.n) return;
  const bf::Point3f p = points[i];
  cells.keys[i] = cells.key(cells.along(p.x), cells.along(p.y), cells.along(p.z));
  cells.order[i] = i;
}

__global__ void find_ranges(const bf::Point3f* points, Cells cells) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cells.n) return;
  const u32 key = cells.keys[i];
  if (i == 0 || cells.keys[i - 1] != key) cells.ranges[key].x = i;
  if (i == cells.n - 1 || cells.keys[i + 1] != key) cells.ranges[key].y = i + 1;
  const bf::Point3f p = points[cells.order[i]];
  cells.sorted[i] = {p.x, p.y, p.z, __uint_as_float(cells.order[i])};
}

template <bool lists>
__global__ void search(Cells cells, const float4* __restrict__ sorted, float squared_radius,
                       u64* offsets, u32* __restrict__ indices) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cells.n) return;
  const float4 p = sorted[i];
  const int x = cells.along(p.x), y = cells.along(p.y), z = cells.along(p.z);
  if (lists) indices += offsets[__float_as_uint(p.w)];
  u32 found = 0;
  for (int c = max(z - 1, 0); c <= min(z + 1, cells.across - 1); ++c) {
    for (int b = max(y - 1, 0); b <= min(y + 1, cells.across - 1); ++b) {
      for (int a = max(x - 1, 0); a <= min(x + 1, cells.across - 1); ++a) {
        const uint2 range = cells.ranges[cells.key(a, b, c)];
        for (u32 j = range.x; j < range.y; ++j) {
          const float4 q = sorted[j];
          const float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
          if (fmaf(dz, dz, fmaf(dy, dy, dx * dx)) > squared_radius || j == i) continue;
          if (lists) indices[found] = __float_as_uint(q.w);
          ++found;
        }
      }
    }
  }
  if (!lists) offsets[__float_as_uint(p.w)] = found;
}

}  // namespace

Peers neighbor_peers(bf::Queue& queue, const NeighborProblem& problem) {
  const auto n = static_cast<u32>(problem.points.size());
  const int across = static_cast<int>(0.9999F / problem.radius);
  const bf::Span<u32> words = bf::Buffer<u32>{queue, 2 * std::size_t{n}};
  const bf::Span<uint2> ranges =
      bf::Buffer<uint2>{queue, static_cast<std::size_t>(across) * across * across};
  const bf::Span<float4> sorted = bf::Buffer<float4>{queue, n};
  const auto at = [&](const auto& span) { return device_pointer(queue, span); };
  const Cells cells{across, n, at(words), at(words) + n, at(ranges), at(sorted)};
  Peer peer = thrust_peer(queue, [words, ranges, sorted, cells, n, stream = native_stream(queue),
                                  squared = problem.radius * problem.radius,
                                  points = at(problem.points), offsets = at(problem.offsets),
                                  indices = at(problem.indices)](auto policy) {
    const u32 blocks = (n + block_size - 1) / block_size;
    find_keys<<<blocks, block_size, 0, stream>>>(points, cells);
    thrust::sort_by_key(policy, cells.keys, cells.keys + n, cells.order);
    check(cudaMemsetAsync(cells.ranges, 0, ranges.size_bytes(), stream));
    find_ranges<<<blocks, block_size, 0, stream>>>(points, cells);
    search<false>
        <<<blocks, block_size, 0, stream>>>(cells, cells.sorted, squared, offsets, nullptr);
    if (indices == nullptr) return;
    thrust::exclusive_scan(policy, offsets, offsets + n + 1, offsets);
    search<true><<<blocks, block_size, 0, stream>>>(cells, cells.sorted, squared, offsets, indices);
  });
  peer.name = "27 cells";
  return {peer};
}

}  // namespace bench
