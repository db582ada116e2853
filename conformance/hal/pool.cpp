#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/pool");

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Starts the pool afresh, and gives what stays in use throughout.
std::size_t start_afresh() {
  device().release_cached_memory();
  device().reset_peak_memory();
  return device().memory_usage().used_bytes;
}

void check_cache_is_bounded() {
  const bf::MemoryUsage usage = device().memory_usage();
  CHECK_LE(usage.cached_bytes, (4 * usage.peak_used_bytes) + (4 * mebibyte));
}

TEST_CASE("[large] a growing buffer leaves a cache of a few times its size") {
  for (const bool waits : {true, false}) {
    bf::Queue queue{device()};
    start_afresh();
    bf::Buffer<u32> data = bf::to_device(queue, std::vector<u32>(1024, 7));
    while (data.size_bytes() < 6 * mebibyte) {
      data.resize(queue, data.size() + (data.size() / 100));
      if (waits) queue.finish();
      check_cache_is_bounded();
    }
    check_bits(bf::to_host(queue, data.subspan(0, 1024)), std::vector<u32>(1024, 7));
  }
}

TEST_CASE("[large] [unchecked] a loop over many sizes stops allocating with a bounded cache") {
  bf::Queue queue{device()};
  std::vector<std::size_t> ascending;
  for (std::size_t size = 1; size <= 40; ++size) ascending.push_back(size * mebibyte / 2);
  std::vector<std::size_t> scattered;
  for (const u32 bits : random_values<u32>(300)) scattered.push_back(1 + (bits % (8 * mebibyte)));

  for (const auto& sizes : {ascending, {ascending.rbegin(), ascending.rend()}, scattered}) {
    start_afresh();
    const auto allocations_in_a_round = [&] {
      const std::size_t before = device().memory_usage().driver_allocations;
      for (const std::size_t size : sizes) {
        const bf::Buffer<u8> data{queue, size};
        check_cache_is_bounded();
      }
      return device().memory_usage().driver_allocations - before;
    };
    for (int round = 0; round < 4; ++round) allocations_in_a_round();
    CHECK_EQ(allocations_in_a_round(), 0);
  }
  start_afresh();
}

TEST_CASE("[large] a loop over a few sizes gets blocks of just those sizes") {
  bf::Queue queue{device()};
  const std::size_t before = start_afresh();
  for (int round = 0; round < 3; ++round) {
    for (const std::size_t size : {9 * mebibyte, 10 * mebibyte, 11 * mebibyte}) {
      const bf::Buffer<u8> data{queue, size};
      CHECK_EQ(device().memory_usage().used_bytes - before, size);
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
