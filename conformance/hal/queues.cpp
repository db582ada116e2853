#include <future>
#include <thread>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/queues");

TEST_CASE("[large] work queued on a buffer is right after the buffer is gone") {
  bf::Queue queue{device()};
  const std::vector<u32> values = random_values<u32>(3000);
  bf::Buffer<u32> result{queue, values.size()};
  keep_busy(queue);
  bf::inclusive_scan(queue, bf::to_device(queue, values), result);
  bf::fill(queue, bf::Buffer<u32>{queue, values.size()}, 0U);
  check_result(bf::to_host(queue, result), inclusive_part(prefixes(values)));
}

// Leaves a copy out of a freed block pending on `busy`, and returns that copy's destination.
bf::Buffer<u32> free_a_busy_block(bf::Queue& allocating, bf::Queue& busy, std::size_t size) {
  device().release_cached_memory();
  bf::Buffer<u32> source{allocating, size};
  bf::Buffer<u32> result{allocating, size};
  bf::fill(allocating, source, ~0U);
  allocating.finish();
  keep_busy(busy);
  bf::copy(busy, source, result);
  return result;
}

TEST_CASE("[large] a block freed on a busy queue is not overwritten from another") {
  constexpr std::size_t size = 5000;
  bf::Queue busy{device()};
  bf::Queue other{device()};
  // The block and its successor each come from either queue, and the successor is used on `other`.
  for (bf::Queue* first_owner : {&busy, &other}) {
    for (bf::Queue* second_owner : {&busy, &other}) {
      const bf::Buffer<u32> result = free_a_busy_block(*first_owner, busy, size);
      bf::Buffer<u32> successor{*second_owner, size};
      bf::fill(other, successor, 0U);
      check_bits(bf::to_host(other, successor), std::vector<u32>(size, 0));
      check_bits(bf::to_host(busy, result), std::vector<u32>(size, ~0U));
    }
  }
}

TEST_CASE("a block is reused on another queue once its own has passed it") {
  bf::Queue first{device()};
  bf::Queue second{device()};
  device().release_cached_memory();
  bf::fill(first, bf::Buffer<u32>{first, 5000}, 0U);
  first.finish();
  const std::size_t before = device().memory_usage().driver_allocations;
  const bf::Buffer<u32> reused{second, 5000};
  CHECK_EQ(device().memory_usage().driver_allocations, before);
}

TEST_CASE("[large] an event orders one queue after another") {
  bf::Queue producer{device()};
  bf::Queue consumer{device()};
  bf::Buffer<u32> data = bf::to_device(producer, std::vector<u32>{0, 0});
  producer.finish();
  keep_busy(producer);
  bf::fill(producer, data, ~0U);
  const bf::Event filled = producer.record();
  consumer.wait_for(filled);
  consumer.wait_for(bf::Event{});
  check_bits(bf::to_host(consumer, data), {~0U, ~0U});
  CHECK(filled.done());
}

TEST_CASE("[large] events time the work between them") {
  bf::Queue queue{device(), {.timing = true}};
  keep_busy(queue);
  const auto before = std::chrono::steady_clock::now();
  const bf::Event start = queue.record();
  keep_busy(queue);
  const bf::Event stop = queue.record();
  const std::chrono::duration<double> between = bf::elapsed(start, stop);
  CHECK_GT(between.count(), 1e-3);
  CHECK(between <= std::chrono::steady_clock::now() - before);

  bf::Queue untimed{device()};
  CHECK_REFUSED(bf::InvalidArgument, ".timing = true", bf::elapsed(start, untimed.record()));
}

// Runs `work` on eight threads at once, and returns what each gave.
template <class Work>
auto on_eight_threads(const Work& work) {
  std::vector<std::future<decltype(work(0U))>> pending;
  pending.reserve(8);
  for (u32 thread = 0; thread < 8; ++thread)
    pending.push_back(std::async(std::launch::async, work, thread));
  std::vector<decltype(work(0U))> results;
  results.reserve(pending.size());
  for (auto& result : pending) results.push_back(result.get());
  return results;
}

TEST_CASE("[large] eight threads launch one new kernel with their own arguments") {
  const bf::ProgramFamily family{R"(
    KERNEL void add(GLOBAL u32* x, u32 step, u64 n) {
      if (global_id(0) < n) x[global_id(0)] += step;
    })"};
  const auto size_for = [](u32 thread) { return 1000 + thread + (thread % 2 * 70'000); };
  const auto results = on_eight_threads([&](u32 thread) {
    bf::Queue queue{device()};
    // All ask for the program while it is being built, and then share one of their kernels.
    const auto own = family.program<f32>(device()).kernel<bf::Span<u32>, u32, u64>("add");
    static const auto add = own;
    bf::Buffer<u32> x = bf::to_device(queue, std::vector<u32>(size_for(thread)));
    for (int i = 0; i < 200; ++i) add(queue, x.size(), x, thread, x.size());
    return bf::to_host(queue, x);
  });
  for (u32 thread = 0; thread < results.size(); ++thread) {
    check_result(results[thread], std::vector<u32>(size_for(thread), 200 * thread));
  }
}

TEST_CASE("[large] one kernel runs on two queues at once over different ranges") {
  const auto count_up = bf::Program{device(), R"(
    KERNEL void count_up(GLOBAL volatile u32* x, u32 rounds) {
      for (u32 i = 0; i < rounds && global_id(0) == 0; ++i) *x += 1;
    })"}
                            .kernel<bf::Span<u32>, u32>("count_up");
  const u32 rounds = device().info().kind == bf::DeviceKind::gpu ? 100'000 : 100'000'000;
  std::array queues{bf::Queue{device()}, bf::Queue{device()}};
  std::array counts{bf::to_device(queues[0], std::vector{0U}),
                    bf::to_device(queues[1], std::vector{0U})};
  for (std::size_t groups = 1; groups <= 6; ++groups) {
    count_up(queues.at(groups % 2), bf::Range{groups}.in_groups_of(1), counts.at(groups % 2),
             rounds);
  }
  check_bits(bf::to_host(queues[0], counts[0]), {3 * rounds});
  check_bits(bf::to_host(queues[1], counts[1]), {3 * rounds});
}

TEST_CASE("[large] queues sort and scan at once") {
  const auto keys_of = [](u32 thread) { return random_values<u64>(200'000, thread); };
  const auto results = on_eight_threads([&](u32 thread) {
    bf::Queue queue{device()};
    bf::Buffer<u64> keys{queue, keys_of(thread).size()};
    for (int round = 0; round < 3; ++round) {
      bf::upload(queue, keys_of(thread), keys);
      bf::sort(queue, keys);
      bf::inclusive_scan(queue, keys, keys);
    }
    return bf::to_host(queue, keys);
  });
  for (u32 thread = 0; thread < results.size(); ++thread) {
    std::vector<u64> wanted = keys_of(thread);
    std::ranges::sort(wanted);
    std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
    check_result(results[thread], wanted);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
