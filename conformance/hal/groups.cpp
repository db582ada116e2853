#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/groups");

TEST_CASE_TEMPLATE("group-wide scans have the bits of device-wide ones", T, i32, u64, f32, f64) {
  bf::Queue queue{device()};
  const auto fold = bf::Program{device(),
                                R"(
    KERNEL void fold(GLOBAL const T* in, GLOBAL T* out) {
      LOCAL T scratch[128];
      const u32 n = group_size(), i = local_index();
      const T own = in[i];
      out[i] = group_inclusive_sum(own, scratch);
      out[n + i] = group_exclusive_sum(own, scratch);
      out[2 * n + i] = group_sum(own, scratch);
      out[3 * n + i] = group_inclusive_min(own, scratch);
      out[4 * n + i] = group_max(own, scratch);
    })",
                                {.defines = {{"T", name_of<T>()}}}}
                        .template kernel<bf::Span<const T>, bf::Span<T>>("fold");

  for (const auto& [x, y] : {std::pair<std::size_t, std::size_t>{1, 1}, {9, 3}, {128, 1}}) {
    const std::size_t size = x * y;
    if (size > fold.max_group_size()) continue;
    CAPTURE(size);
    const std::vector<T> values = random_values<T>(size);
    bf::Buffer<T> out{queue, 5 * size};
    fold(queue, bf::Range{x, y}.in_groups_of(x, y), bf::to_device(queue, values), out);
    const auto part = [&](std::size_t index) {
      return bf::to_host(queue, out.subspan(index * size, size));
    };
    const std::vector<T> sums = prefixes(values);
    check_bits(part(0), inclusive_part(sums));
    check_bits(part(1), exclusive_part(sums));
    check_bits(part(2), std::vector<T>(size, sums.back()));
    check_bits(part(3), inclusive_part(prefixes(values, bf::Op::min)));
    check_bits(part(4), std::vector<T>(size, std::ranges::max(values)));
  }
}

TEST_CASE("[subgroups] shuffles and ballots see the other lanes") {
  bf::Queue queue{device()};
  const auto trade = bf::Program{device(), R"(
    KERNEL void trade(GLOBAL u64* out) {
      const u32 lane = subgroup_lane();
      out += 5 * global_id(0);
      out[0] = subgroup_shuffle(global_id(0) << 32 | 1, 3U);
      out[1] = (u64)subgroup_shuffle_xor((f32)lane, 5U);
      out[2] = subgroup_shuffle_up(lane, 2U);
      out[3] = subgroup_shuffle_down((i32)lane, 2U);
      subgroup_barrier();
      device_fence();
      out[4] = subgroup_ballot(lane % 8 == 1);
    })"}
                         .kernel<bf::Span<u64>>("trade");
  const u64 width = device().info().subgroup_size;
  bf::Buffer<u64> out{queue, 2 * width * 5};
  trade(queue, bf::Range{2 * width}.in_groups_of(2 * width), out);
  std::vector<u64> wanted;
  for (u64 i = 0; i < 2 * width; ++i) {
    const u64 lane = i % width;
    wanted.insert(wanted.end(),
                  {((i - lane + 3) << 32U) | 1U, lane ^ 5U, lane < 2 ? lane : lane - 2,
                   lane + 2 < width ? lane + 2 : lane, u64{0x0202020202020202} >> (64 - width)});
  }
  check_bits(bf::to_host(queue, out), wanted);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
