// The table of scratch in docs/algorithms.md. The scans, the plain sorts and the exact sums have
// their own cases.

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/scratch");

TEST_CASE("[slow] [own scratch] each call keeps to its documented scratch") {
  bf::Queue queue{device()};
  constexpr std::size_t n = std::size_t{1} << 22U, copy = n * sizeof(u32);
  constexpr std::size_t sorting = copy / 10 * 11;
  const bool is_gpu = device().info().kind == bf::DeviceKind::gpu;
  const bf::Buffer<u32> random = bf::to_device(queue, random_values<u32>(n));
  bf::Buffer<u32> keys{queue, n}, out{queue, n}, results{queue, n}, count{queue, 1};
  const auto check = [&](const std::string& name, std::size_t allowed, const auto& call) {
    CAPTURE(name);
    bf::copy(queue, random, keys);
    device().release_cached_memory();
    device().reset_peak_memory();
    const std::size_t before = device().memory_usage().used_bytes;
    call();
    CHECK_LE(device().memory_usage().peak_used_bytes - before, allowed + (1U << 20U));
  };

  check("select", n / 4, [&] { bf::select(queue, keys, "x & 1", out, count); });
  check("partition", n / 4, [&] { bf::partition(queue, keys, "x & 1", out, count); });
  check("unique", n / 4, [&] { bf::unique(queue, keys, out, count); });
  check("run_lengths", (n / 4) + copy, [&] { bf::run_lengths(queue, keys, out, results, count); });
  check("reduce_by_key", (n / 4) + copy,
        [&] { bf::reduce_by_key(queue, keys, random, out, results, count); });

  check("argsort", (2 * sorting) + copy, [&] { bf::argsort(queue, keys, out); });
  for (const std::size_t k : {100U, 100'000U, 1'000'000U}) {
    CAPTURE(k);
    const bool samples = is_gpu && k <= 128'000;
    check("top_k", samples ? (1U << 20U) + (copy / 256) + (64 * k) : 2 * (sorting + copy),
          [&] { bf::top_k(queue, keys, out.subspan(0, k)); });
  }
  bf::iota(queue, results, 0U, 1U);
  check("scatter", copy + (n / 4), [&] { bf::scatter(queue, random, results, out); });

  const bf::Comparison less{"a < b"};
  check("sort by a comparison", sorting, [&] { bf::sort(queue, keys, less); });
  check("merge", copy / 50,
        [&] { bf::merge(queue, results.subspan(0, n / 2), results.subspan(n / 2), out, less); });

  for (const u32 length : {16U, 1U << 16U}) {
    CAPTURE(length);
    bf::Buffer<u32> offsets{queue, (n / length) + 1};
    bf::iota(queue, offsets, 0U, length);
    check("segmented_reduce", 3 * copy / 1024,
          [&] { bf::segmented_reduce(queue, keys, offsets, out.subspan(0, n / length)); });
    check("segmented_sort", is_gpu ? sorting : (2 * copy) + (16 * n),
          [&] { bf::segmented_sort(queue, keys, offsets); });
  }
  queue.finish();
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
