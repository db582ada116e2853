#include "harness.hpp"

#include <iterator>

namespace conformance {

std::size_t& max_size() {
  static std::size_t limit = std::numeric_limits<std::size_t>::max();
  return limit;
}

std::size_t& rounds() {
  static std::size_t count = 16;
  return count;
}

std::vector<std::size_t> sizes(std::initializer_list<std::size_t> wanted) {
  std::vector<std::size_t> allowed;
  std::ranges::copy_if(wanted, std::back_inserter(allowed),
                       [](std::size_t size) { return size <= max_size(); });
  return allowed;
}

std::vector<std::size_t> scan_sizes() {
  return sizes({1,     2,     3,       5,       31,      128,     129,       1023,     1024, 1025,
                2047,  2048,  2049,    4095,    4096,    4097,    8191,      8192,     8193, 65535,
                65536, 65537, 100'003, 131'071, 131'072, 131'073, 1'048'576, 1'048'577});
}

void keep_busy(bf::Queue& queue) {
  static const auto churn = bf::Program{device(), R"(
    KERNEL void churn(GLOBAL u32* out, u32 rounds) {
      u32 x = 1;
      for (u32 i = 0; i < rounds; ++i) x = (x ^ x >> 15) * 0x2c1b3c6dU + i;
      out[0] = x;
    })"}
                                .kernel<bf::Span<u32>, u32>("churn");
  const u32 rounds = device().info().kind == bf::DeviceKind::gpu ? 10'000'000 : 50'000'000;
  static bf::Buffer<u32> sink{queue, 1};
  churn(queue, bf::Range{1}.in_groups_of(1), sink, rounds);
}

i32 result_of(const bf::Program& program) {
  bf::Queue queue{device()};
  Fenced<i32> out{queue, {0}, 3};
  program.kernel<bf::Span<i32>>("set")(queue, bf::Range{1}.in_groups_of(1), out.span());
  return out.read().front();
}

void check_bytes(std::span<const std::byte> got, std::span<const std::byte> wanted,
                 std::size_t element_size) {
  REQUIRE_EQ(got.size(), wanted.size());
  const bool same = got.empty() || std::memcmp(got.data(), wanted.data(), got.size()) == 0;
  const auto byte = same ? 0 : std::ranges::mismatch(got, wanted).in1 - got.begin();
  CHECK_MESSAGE(same, "the first difference is at element ",
                static_cast<std::size_t>(byte) / element_size, " of ", got.size() / element_size);
}

}  // namespace conformance
