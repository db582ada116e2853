#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/faults");

constexpr std::string_view faulty_text = R"(
  DEVICE void refuse(Fault fault, u64 index) { raise_fault(fault, index); }
  KERNEL void check(GLOBAL const u32* bad, u64 n, u64 base, Fault fault) {
    if (global_id(0) < n && bad[global_id(0)]) refuse(fault, base + global_id(0));
  })";

void launch(bf::Queue& queue, const std::vector<u32>& bad, std::string_view message, u64 base = 0) {
  static const auto check =
      bf::Program{device(), faulty_text}.kernel<bf::Span<const u32>, u64, u64, bf::Fault>("check");
  check(queue, bad.size(), bf::to_device(queue, bad), bad.size(), base, {message});
}

u64 index_thrown(bf::Queue& queue) {
  try {
    queue.finish();
  } catch (const bf::KernelFault& fault) {
    return fault.index();
  }
  FAIL("no fault was thrown");
  return 0;
}

TEST_CASE("the next wait throws a fault once with its kernel and lowest index") {
  bf::Queue queue{device()};
  std::vector<u32> bad(2000, 1);
  std::fill_n(bad.begin(), 777, 0);
  launch(queue, bad, "the cell is outside the grid");
  CHECK_EQ(message_of<bf::KernelFault>([&] { queue.finish(); }),
           "check: the cell is outside the grid (first at index 777)");
  queue.finish();
  CHECK(bf::KernelFault{"a: b", "c (d)", 1}.cause() == "c (d)");

  launch(queue, {0, 0}, "nothing is wrong");
  CHECK_EQ(bf::reduce(queue, bf::to_device(queue, std::vector{1, 2})), 3);
}

TEST_CASE("the first launch to raise a fault is the one reported") {
  bf::Queue queue{device()};
  launch(queue, {0}, "clean");
  launch(queue, {0, 0, 1}, "first");
  launch(queue, {0, 1}, "first");
  launch(queue, {1}, "second");
  CHECK_REFUSED(bf::KernelFault, "first (first at index 2)", queue.finish());
  launch(queue, {1}, "third");
  CHECK_REFUSED(bf::KernelFault, "third (first at index 0)", queue.finish());
}

TEST_CASE("every waiting call throws a fault but only on its own queue") {
  bf::Queue queue{device()};
  bf::Queue other{device()};
  const bf::Buffer<i32> data = bf::to_device(queue, std::vector{1});
  launch(queue, {1}, "a");
  CHECK_NOTHROW(other.finish());
  CHECK_REFUSED(bf::KernelFault, ": a (", bf::to_host(queue, data));
  launch(queue, {1}, "b");
  CHECK_REFUSED(bf::KernelFault, ": b (", bf::reduce(queue, data));
  launch(queue, {1}, "c");
  CHECK_REFUSED(bf::KernelFault, ": c (", bf::to_host(queue, bf::Span<i32>{}));
}

TEST_CASE("an event throws the fault of the work before it and so does its queue") {
  bf::Queue queue{device(), {.timing = true}};
  launch(queue, {0}, "clean");
  const bf::Event before = queue.record();
  launch(queue, {0, 1}, "bad");
  const bf::Event after = queue.record();
  launch(queue, {1}, "later");
  CHECK_REFUSED(bf::KernelFault, "bad (first at index 1)", after.wait());
  CHECK_REFUSED(bf::KernelFault, ": bad (", after.done());
  CHECK_REFUSED(bf::KernelFault, ": bad (", bf::elapsed(before, after));
  CHECK_NOTHROW(before.wait());
  CHECK_REFUSED(bf::KernelFault, ": bad (", queue.finish());
  CHECK_NOTHROW(queue.record().wait());
  CHECK_REFUSED(bf::KernelFault, ": bad (", after.wait());

  std::array<i32, 1> host{};
  const bf::Buffer<i32> data = bf::to_device(queue, host);
  launch(queue, {1}, "before a download");
  CHECK_REFUSED(bf::KernelFault, "before a download", bf::download_async(queue, data, host).wait());
}

TEST_CASE("a queue that waited for another's work throws its fault once") {
  bf::Queue first{device()};
  bf::Queue second{device()};
  bf::Queue third{device()};
  launch(first, {1}, "bad");
  second.wait_for(first.record());
  third.wait_for(second.record());
  CHECK_REFUSED(bf::KernelFault, ": bad (", third.finish());
  CHECK_NOTHROW(third.finish());
  CHECK_REFUSED(bf::KernelFault, ": bad (", second.finish());

  bf::Buffer<i32> from{first, 1};
  bf::Buffer<i32> to{second, 1};
  bf::fill(first, from, 0);
  bf::copy(first, from, second, to);
  CHECK_REFUSED(bf::KernelFault, ": bad (", bf::to_host(second, to));
  CHECK_REFUSED(bf::KernelFault, ": bad (", first.finish());
  CHECK_NOTHROW(first.finish());
}

TEST_CASE("many events in flight each keep their own fault") {
  bf::Queue queue{device()};
  constexpr std::size_t first_bad = 150;
  std::vector<bf::Event> events;
  for (std::size_t i = 0; i < 200; ++i) {
    launch(queue, {i >= first_bad ? 1U : 0U}, "step " + std::to_string(i));
    events.push_back(queue.record());
  }
  for (std::size_t i = 0; i < first_bad; ++i) CHECK_NOTHROW(events[i].wait());
  CHECK_REFUSED(bf::KernelFault, "step 150 (", events[first_bad].wait());
  CHECK_REFUSED(bf::KernelFault, "step 150 (", events.back().wait());
}

TEST_CASE("a fault's index has 40 bits") {
  bf::Queue queue{device()};
  for (const u64 base : {u64{0xffffffff}, u64{0x5fffffffe}}) {
    launch(queue, {1, 1, 1, 1}, "far", base);
    CHECK_EQ(index_thrown(queue), base);
  }
  launch(queue, {1}, "negative", ~u64{0});
  CHECK_EQ(index_thrown(queue), (u64{1} << 40U) - 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
