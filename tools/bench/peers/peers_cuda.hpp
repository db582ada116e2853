#pragma once

// What the peers that nvcc compiles share.

#include <bifold/buffer.hpp>
#include <bifold/interop/cuda.hpp>

#include <thrust/system/cuda/execution_policy.h>

#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "peers.hpp"

namespace bench {

using bf::cuda::device_pointer;
using bf::cuda::native_stream;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

int count_of(const auto& span) { return static_cast<int>(span.size()); }

// `call` takes CUB's scratch and its size. `kept` is whatever else must live as long as the peer.
template <class Call, class... Kept>
Peer cub_peer(bf::Queue& queue, Call call, Kept... kept) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const bf::Span<char> scratch = bf::Buffer<char>{queue, bytes};
  char* start = device_pointer(queue, scratch);
  return {"CUB", "",
          [call, start, bytes, scratch, kept...]() mutable { check(call(start, bytes)); }};
}

/// Keeps every block that Thrust frees, and hands it out again.
class CachingAllocator {
 public:
  using value_type = char;

  explicit CachingAllocator(bf::Queue& queue) : queue_{&queue} {}

  char* allocate(std::ptrdiff_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    for (Block& block : blocks_) {
      if (block.memory.size() >= size && !std::exchange(block.lent, true)) return block.start;
    }
    const bf::Span<char> memory = bf::Buffer<char>{*queue_, 2 * size};
    blocks_.push_back({memory, device_pointer(*queue_, memory), true});
    return blocks_.back().start;
  }

  void deallocate(const char* start, std::size_t /*bytes*/) {
    for (Block& block : blocks_) block.lent = block.lent && block.start != start;
  }

 private:
  struct Block {
    bf::Span<char> memory;
    char* start;
    bool lent;
  };

  bf::Queue* queue_;
  std::vector<Block> blocks_;
};

template <class Call>
Peer thrust_peer(bf::Queue& queue, Call call, const char* suffix = "") {
  return {"Thrust", suffix,
          [call, stream = native_stream(queue), block = std::make_shared<CachingAllocator>(queue)] {
            call(thrust::cuda::par_nosync(*block).on(stream));
          }};
}

}  // namespace bench
