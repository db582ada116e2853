#include <cmath>

#include "algorithm_cases.hpp"
#include "trial.hpp"

namespace bench {
namespace {

Rows scan_affine(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  auto maps = drawn(self.n, [](u64 bits) { return std::bit_cast<bf::u32x2>(bits | 1U); });
  const auto in = trial.input(maps);
  std::partial_sum(maps.begin(), maps.end(), maps.begin(), [](bf::u32x2 f, bf::u32x2 g) {
    return bf::u32x2{f.x * g.x, (f.y * g.x) + g.y};
  });
  const auto out = trial.output(maps);
  const bf::Operator compose{"make_u32x2(a.x * b.x, a.y * b.x + b.y)"};
  return trial.run([&](bf::Queue& on) { bf::inclusive_scan(on, in, out, {compose}); },
                   peers::scan_affine(queue, in, out));
}

Rows reduce_interval(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto intervals = drawn(self.n, [](u64 bits) {
    return bf::f32x2{static_cast<float>(bits >> 32U), static_cast<float>(bits)};
  });
  const auto in = trial.input(intervals);
  const auto out = trial.output<bf::f32x2>({{std::ranges::min(intervals, {}, &bf::f32x2::x).x,
                                             std::ranges::max(intervals, {}, &bf::f32x2::y).y}});
  const bf::Operator cover{"make_f32x2(min(a.x, b.x), max(a.y, b.y))"};
  return trial.run([&](bf::Queue& on) { bf::reduce(on, in, out, {cover}); },
                   peers::reduce_interval(queue, in, out));
}

Rows scan_bytes(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto bytes = random_bits<u8>(self.n);
  std::vector<u32> sums(self.n);
  std::inclusive_scan(bytes.begin(), bytes.end(), sums.begin(), std::plus<u32>{}, 0U);
  const auto in = trial.input(bytes);
  const auto out = trial.output(sums);
  return trial.run([&](bf::Queue& on) { bf::inclusive_scan(on, in, out); },
                   peers::scan_bytes(queue, in, out));
}

Rows reduce_bytes(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto bytes = random_bits<u8>(self.n);
  const auto in = trial.input(bytes);
  const auto out = trial.output<u64>({std::accumulate(bytes.begin(), bytes.end(), u64{0})});
  return trial.run([&](bf::Queue& on) { bf::reduce(on, in, out); },
                   peers::reduce_bytes(queue, in, out));
}

Rows scan_condition(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  auto words = random_bits<u32>(self.n);
  const auto in = trial.input(words);
  std::transform_inclusive_scan(words.begin(), words.end(), words.begin(), std::plus<u32>{},
                                has_top_bit, 0U);
  const auto out = trial.output(words);
  return trial.run(
      [&](bf::Queue& on) { bf::transform_inclusive_scan(on, {"x >> 31", {{"x", in}}}, out); },
      peers::scan_condition(queue, in, out));
}

Rows count_condition(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  const auto in = trial.input(words);
  const auto out = trial.output<u32>({static_cast<u32>(std::ranges::count_if(words, has_top_bit))});
  return trial.run([&](bf::Queue& on) { bf::transform_reduce(on, {"x >> 31", {{"x", in}}}, out); },
                   peers::count_condition(queue, in, out));
}

Rows extreme(bf::Queue& queue, const Case& self, bool least) {
  Trial trial{queue, self};
  const auto values = random_bits<float>(self.n);
  const auto found = least ? std::ranges::min_element(values) : std::ranges::max_element(values);
  const auto in = trial.input(values);
  const auto out =
      trial.output<bf::Extreme<float>>({{static_cast<u64>(found - values.begin()), *found}});
  return trial.run(
      [&](bf::Queue& on) { least ? bf::argmin(on, in, out) : bf::argmax(on, in, out); },
      peers::extreme(queue, least, in, out));
}

Rows dot(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto left = zeros_and_ones<float>(self.n);
  const auto right = zeros_and_ones<float>(self.n);
  const auto x = trial.input(left);
  const auto y = trial.input(right);
  const auto out =
      trial.output<float>({std::inner_product(left.begin(), left.end(), right.begin(), 0.0F)});
  return trial.run([&](bf::Queue& on) { bf::dot(on, x, y, out); }, peers::dot(queue, x, y, out));
}

Rows norm(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto values = zeros_and_ones<float>(self.n);
  const float square = std::accumulate(values.begin(), values.end(), 0.0F);
  const auto x = trial.input(values);
  const auto out = trial.output<float>({square});
  Workload work =
      trial.workload([&](bf::Queue& on) { bf::norm(on, x, out); }, peers::norm(queue, x, out), 0);
  work.is_right = [&](bool ours) {
    return bf::to_host(queue, out).front() == (ours ? std::sqrt(square) : square);
  };
  return measure(queue, self, work);
}

template <class T>
Rows axpy(bf::Queue& queue, const Case& self, T a) {
  Trial trial{queue, self};
  const auto whole = [&](u64 bits) { return a * static_cast<decltype(std::abs(a))>(bits % 1000); };
  const auto left = drawn(self.n, whole);
  auto right = drawn(self.n, whole);
  const auto x = trial.input(left);
  const auto y = trial.input(right);
  std::ranges::transform(left, right, right.begin(), [&](T l, T r) { return (a * l) + r; });
  const auto out = trial.output(right);
  return trial.run(
      [&](bf::Queue& on) { bf::transform(on, {"a * x + y", {{"a", a}, {"x", x}, {"y", y}}}, out); },
      peers::axpy(queue, a, x, y, out));
}

Rows iota(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto out = trial.output(numbers_below(self.n));
  return trial.run([&](bf::Queue& on) { bf::iota(on, out); }, peers::iota(queue, out));
}

}  // namespace

std::vector<Case> expression_cases(const bf::DeviceInfo& device) {
  std::vector<Case> cases{{"scan_affine", 0, scan_affine},
                          {"reduce_interval", 0, reduce_interval},
                          {"scan_u8_u32", 0, scan_bytes},
                          {"reduce_u8_u64", 0, reduce_bytes},
                          {"transform_scan", 0, scan_condition},
                          {"transform_reduce", 0, count_condition},
                          with("argmin_f32", extreme, true),
                          with("argmax_f32", extreme, false),
                          {"dot_f32", 0, dot},
                          {"norm_f32", 0, norm},
                          with("axpy_f32", axpy<float>, 3)};
  if (device.fp64) cases.push_back(with("axpy_c64", axpy<c64>, {3, -2}));
  cases.push_back({"iota", 0, iota});
  return cases;
}

}  // namespace bench
