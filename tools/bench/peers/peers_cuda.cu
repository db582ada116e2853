#include "peers_cuda.hpp"

#include <thrust/scan.h>
#include <thrust/sort.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <memory>

namespace bench {
namespace {

__global__ void assign(const float* input, float* output, std::uint64_t count) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) output[i] = input[i];
}

}  // namespace

template <class T>
Peers scan_peers(bf::Queue& queue, const bf::Span<const T>& input, const bf::Span<T>& output) {
  const T* in = device_pointer(queue, input);
  T* out = device_pointer(queue, output);
  const int count = count_of(input);
  Peers peers{
      cub_peer(queue, [=, stream = native_stream(queue)](char* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, count, stream);
      })};
  if constexpr (std::same_as<T, float>) {
    peers.push_back(thrust_peer(
        queue, [=](auto policy) { thrust::inclusive_scan(policy, in, in + count, out); },
        "_thrust"));
  }
  return peers;
}

template <class T>
Peers reduce_peers(bf::Queue& queue, const bf::Span<const T>& input, const bf::Span<T>& result) {
  return {cub_peer(queue, [in = device_pointer(queue, input), out = device_pointer(queue, result),
                           count = count_of(input),
                           stream = native_stream(queue)](char* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream);
  })};
}

template <class Key>
Peers sort_peers(bf::Queue& queue, const bf::Span<Key>& keys,
                 const bf::Span<std::uint32_t>& values) {
  const bf::Span<Key> spare_keys = bf::Buffer<Key>{queue, keys.size()};
  const bf::Span<std::uint32_t> spare_values = bf::Buffer<std::uint32_t>{queue, values.size()};
  const cub::DoubleBuffer<Key> both_keys{device_pointer(queue, keys),
                                         device_pointer(queue, spare_keys)};
  const cub::DoubleBuffer<std::uint32_t> both_values{device_pointer(queue, values),
                                                     device_pointer(queue, spare_values)};
  Key* first_key = both_keys.d_buffers[0];
  std::uint32_t* first_value = both_values.d_buffers[0];
  const int count = count_of(keys);

  // With two buffers CUB copies nothing, and its even number of passes ends where it began.
  const auto counting_in = [&](auto n) {
    const auto call = [=, stream = native_stream(queue)](char* scratch, std::size_t& bytes) {
      auto k = both_keys;
      [[maybe_unused]] auto v = both_values;
      constexpr int bits = 8 * sizeof(Key);
      if constexpr (std::same_as<Key, std::uint32_t>) {
        if (first_value != nullptr) {
          return cub::DeviceRadixSort::SortPairs(scratch, bytes, k, v, n, 0, bits, stream);
        }
      }
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, k, n, 0, bits, stream);
    };
    return cub_peer(queue, call, spare_keys, spare_values);
  };
  // CUB is tuned apart for each width of count, and either may be the faster.
  Peers peers{counting_in(count), counting_in(keys.size())};
  if constexpr (std::same_as<Key, std::uint32_t>) {
    if (first_value != nullptr) {
      peers.push_back(thrust_peer(
          queue,
          [=](auto policy) {
            thrust::stable_sort_by_key(policy, first_key, first_key + count, first_value);
          },
          "_thrust"));
    }
  }
  return peers;
}

Peer launch_peer(bf::Queue& queue, const bf::Span<const float>& input,
                 const bf::Span<float>& output) {
  return {
      "CUDA runtime", "",
      [in = device_pointer(queue, input), out = device_pointer(queue, output), count = input.size(),
       stream = native_stream(queue)] { assign<<<1, 256, 0, stream>>>(in, out, count); }};
}

Peer allocation_peer(bf::Queue& queue, std::size_t bytes) {
  // Or its pool would give the memory back at each wait.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = ~std::uint64_t{0};
  check(cudaDeviceGetDefaultMemPool(&pool, bf::cuda::native_device(queue.device())));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  return {"CUDA pool", "", [bytes, stream = native_stream(queue)] {
            char* start = nullptr;
            check(cudaMallocAsync(&start, bytes, stream));
            check(cudaFreeAsync(start, stream));
          }};
}

TransferPeers transfer_peers(bf::Queue& queue, const bf::Span<std::uint32_t>& span) {
  std::uint32_t* host = nullptr;
  check(cudaMallocHost(&host, span.size_bytes()));
  const std::shared_ptr<std::uint32_t> owner{host, cudaFreeHost};
  const auto copying = [&](std::uint32_t* to, const std::uint32_t* from, cudaMemcpyKind kind) {
    return Peer{"pinned copy", "",
                [=, bytes = span.size_bytes(), stream = native_stream(queue), kept = owner] {
                  check(cudaMemcpyAsync(to, from, bytes, kind, stream));
                }};
  };
  std::uint32_t* device = device_pointer(queue, span);
  return {copying(device, host, cudaMemcpyHostToDevice),
          copying(host, device, cudaMemcpyDeviceToHost)};
}

#include "peers_instances.inc"

}  // namespace bench
