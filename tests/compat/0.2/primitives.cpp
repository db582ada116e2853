#include "compat.hpp"

namespace compat {
namespace {

void use_exact_sums(bf::Queue& queue) {
  const std::vector<float> terms{1e30F, 1, -1e30F};
  const bf::Buffer<float> values = bf::to_device(queue, terms);
  bf::Buffer<float> cells = buffer_of<float>(queue, {0, 2});
  bf::exact_sum(queue, values, cells.subspan(0, 1));
  bf::scatter_add(queue, values, buffer_of<u32>(queue, {1, 1, 1}), cells);
  expect(bf::exact_sum(queue, values) == 1 && holds(queue, cells, {1, 3}));

  std::vector<float> on_host{0, 2};
  bf::host::scatter_add(terms, std::vector{1, 1, 1}, on_host);
  expect(bf::host::exact_sum(terms) == 1 && on_host == std::vector<float>{0, 3});
}

/// The manual gives the formula, so that users may keep digests in their tests.
void use_digests(bf::Queue& queue) {
  const auto mix = [](u64 x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
    return x ^ (x >> 31U);
  };
  const u64 wanted = mix(7U ^ mix(0)) + mix(9U ^ mix(1));
  const bf::Buffer<u32> numbers = buffer_of<u32>(queue, {7, 9});
  bf::Buffer<u64> result{queue, 1};
  bf::digest(queue, numbers, result);
  expect(bf::digest(queue, numbers) == wanted && holds(queue, result, {wanted}));
}

void use_graphs(bf::Queue& queue) {
  bf::Buffer<u32> x = buffer_of<u32>(queue, {1, 0});
  const bf::Graph step = bf::capture(queue, [&] { bf::inclusive_scan(queue, x, x); });
  expect(holds(queue, x, {1, 0}));
  step.replay(queue);
  step.replay(queue, 3);
  bf::Graph{}.replay(queue);
  expect(holds(queue, x, {1, 4}));

  bf::Buffer<u32> wanted{queue, 2};
  bf::random_bits(queue, wanted, {.seed = 7, .stream = 5});
  const bf::Buffer<u64> offset = buffer_of<u64>(queue, {3});
  bf::random_bits(queue, x, {.seed = 7, .stream = 2, .stream_offset = offset});
  expect(holds(queue, x, bf::to_host(queue, wanted)));
}

void use_comparisons(bf::Queue& queue) {
  const bf::Comparison by_digit{"a % base < b % base", {{"base", 10U}}};
  bf::Buffer<u32> keys = buffer_of<u32>(queue, {13, 21, 3});
  bf::Buffer<u32> merged{queue, 5};
  bf::sort(queue, keys, by_digit);
  bf::merge(queue, keys, buffer_of<u32>(queue, {1, 52}), merged, by_digit);
  expect(holds(queue, merged, {21, 1, 52, 13, 3}));
}

void use_sorts(bf::Queue& queue) {
  const bf::Buffer<float> keys = buffer_of<float>(queue, {2, 9, 1, 9, 5});
  bf::Buffer<u32> indices{queue, 3};
  bf::top_k(queue, keys, indices);
  expect(holds(queue, indices, {1, 3, 4}));
  bf::top_k(queue, keys, indices, bf::TopKOptions{.order = bf::Order::ascending});
  expect(holds(queue, indices, {2, 0, 4}));

  static_assert(bf::SortKey<std::int8_t> && bf::SortKey<std::uint16_t> && bf::SortKey<double>);
  std::vector<std::int16_t> narrow{300, -7, 5};
  bf::Buffer<std::int16_t> on_device = bf::to_device(queue, narrow);
  bf::sort(queue, on_device);
  bf::host::sort(narrow);
  expect(holds(queue, on_device, {-7, 5, 300}) && holds(queue, on_device, narrow));
}

[[maybe_unused]] void use_other_forms(bf::Queue& queue, bf::Buffer<std::uint8_t>& bytes,
                                      bf::Buffer<bf::Point3f>& points, bf::Buffer<double>& reals,
                                      bf::Buffer<u64>& indices) {
  const bf::Source definitions{"f.kernel", "DEVICE f32 height(Point3f p) { return p.y; }"};
  bf::sort_by_key(queue, points, indices, bf::Comparison{"height(a) < height(b)", definitions});
  bf::sort(
      queue, points,
      bf::Comparison{"s * height(a) < s * height(b)", {{"s", bf::scalar(reals)}}, definitions});
  bf::sort_by_key(queue, bytes, points, {.order = bf::Order::descending});
  bf::argsort(queue, bytes, indices);
  bf::top_k(queue, bf::counted(bytes, indices), indices);
  bf::scatter_add(queue, bf::counted(reals, indices), indices, reals);
  bf::exact_sum(queue, bf::counted(reals, indices), reals);
  bf::digest(queue, bf::counted(points, indices), indices);
  bf::warm_up(queue.device(),
              {bf::rehearse_sort<std::uint8_t>(4), bf::rehearse_sort_by_key<std::int16_t, u32>(4)});
}

}  // namespace

void use_primitives(bf::Queue& queue) {
  use_exact_sums(queue);
  use_digests(queue);
  use_graphs(queue);
  use_comparisons(queue);
  use_sorts(queue);
}

}  // namespace compat
