#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/devices");

TEST_CASE("devices report their place and usable limits") {
  const std::vector<bf::Device> all = bf::devices();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const bf::DeviceInfo& info = all[index].info();
    CHECK_EQ(info.index, index);
    CHECK_FALSE(info.name.empty());
    CHECK_GT(info.max_allocation_bytes, 0);
    CHECK_GE(info.memory_bytes, info.max_allocation_bytes);
    CHECK_GE(info.local_memory_bytes, 16384);
    CHECK_GT(info.compute_units, 0);
    CHECK_GT(info.max_group_size, 0);
    CHECK_GT(info.max_group_extent[2], 0);
  }
}

TEST_CASE("a device is found by its index or by part of its name in any letter case") {
  const bf::DeviceInfo& info = device().info();
  CHECK(bf::find_device(std::to_string(info.index)) == device());
  std::string shouted = info.name.substr(1);
  for (char& c : shouted) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  CHECK_EQ(bf::find_device(shouted).info().name, info.name);
}

TEST_CASE("a choice that matches no device lists those there are") {
  CHECK_REFUSED(bf::NoDevice, device().info().name, bf::find_device("no such device"));
  CHECK_REFUSED(bf::NoDevice, "\"99\"", bf::find_device("99"));
}

TEST_CASE("[two devices] memory and kernels of another device are refused") {
  const bf::Device other = bf::devices()[device().info().index == 0 ? 1 : 0];
  bf::Queue here{device()};
  bf::Queue there{other};
  bf::Buffer<i32> foreign = bf::to_device(there, std::vector{2, 1});
  const auto touch =
      bf::Program{device(), "KERNEL void touch(GLOBAL i32* x) {}"}.kernel<bf::Span<i32>>("touch");
  CHECK_REFUSED(bf::InvalidArgument, "but the queue is on device", bf::sort(here, foreign));
  CHECK_REFUSED(bf::InvalidArgument, "but the queue is on device", bf::to_host(here, foreign));
  CHECK_REFUSED(bf::InvalidArgument, "resize: the buffer is on", foreign.resize(here, 1));
  CHECK_REFUSED(bf::InvalidArgument, "a span is on device", touch(here, 1, foreign));
  CHECK_REFUSED(bf::InvalidArgument, "was built for device", touch(there, 1, foreign));
  here.wait_for(there.record());
  CHECK_EQ(bf::reduce(there, foreign), 3);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
