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

// Each work-item counts its steps in the cell at its own place. PoCL would repeat some of them.
constexpr std::string_view counting_steps = R"(
  KERNEL void count(GLOBAL u32* cells, u32 n) {
    const u64 row = global_id(2) * global_size(1) + global_id(1);
    GLOBAL u32* cell = cells + row * global_size(0) + global_id(0);
    const u64 group = group_id(0) + 2 * group_id(1) + 6 * group_id(2);
    atomic_add(cell, 100 * (local_index() + 10 * (u32)group) + 1);
    switch (n % 4) {
      case 0: atomic_or(cell, 64U); break;
      case 1: atomic_xor(cell, 64U); break;
      case 2: atomic_max(cell, 64U); break;
      case 3: atomic_add(cell, 1U); break;
    }
    if (n > 1) {
      atomic_add(cell, 1U);
      if (n > 2) {
        for (u32 i = 0; i < n; ++i) atomic_add(cell, 1U);
        PAUSE;
      }
      atomic_add(cell, 1U);
    }
  })";

void check_steps(const bf::Program& program, const bf::Range::Extent& group) {
  const auto [x, y, z] = group;
  const std::string shape =
      std::to_string(x) + " x " + std::to_string(y) + " x " + std::to_string(z);
  CAPTURE(shape);
  const auto count = program.kernel<bf::Span<u32>, u32>("count");
  if (x * y * z > count.max_group_size()) return;
  std::vector<u32> wanted;
  for (std::size_t k = 0; k < 2 * z; ++k) {
    for (std::size_t j = 0; j < 3 * y; ++j) {
      for (std::size_t i = 0; i < 2 * x; ++i) {
        const std::size_t in_group = ((((k % z) * y) + (j % y)) * x) + (i % x);
        const std::size_t of_group = (i / x) + (2 * (j / y)) + (6 * (k / z));
        wanted.push_back(static_cast<u32>(7 + (100 * (in_group + (10 * of_group)))));
      }
    }
  }
  bf::Queue queue{device()};
  Fenced<u32> cells{queue, std::vector<u32>(wanted.size())};
  count(queue, bf::Range{2 * x, 3 * y, 2 * z}.in_groups_of(x, y, z), cells.span(), 3);
  check_bits(cells.read(), wanted);
}

TEST_CASE("each work-item runs once in a group that is one work-item wide") {
  for (const std::string pause : {"", "group_barrier()"}) {
    CAPTURE(pause);
    const bf::Program program{device(), counting_steps, {.defines = {{"PAUSE", pause}}}};
    check_steps(program, {1, 1, 1});
    check_steps(program, {1, 3, 2});
    check_steps(bf::Program::from_binary(device(), program.binary()), {1, 1, 2});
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
