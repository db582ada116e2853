#include "harness.hpp"

namespace conformance {
namespace {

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

TEST_CASE("a fault's index has 40 bits") {
  bf::Queue queue{device()};
  for (const u64 base : {u64{0xffffffff}, u64{0x5fffffffe}}) {
    launch(queue, {1, 1, 1, 1}, "far", base);
    CHECK_EQ(index_thrown(queue), base);
  }
  launch(queue, {1}, "negative", ~u64{0});
  CHECK_EQ(index_thrown(queue), (u64{1} << 40U) - 1);
}

}  // namespace
}  // namespace conformance
