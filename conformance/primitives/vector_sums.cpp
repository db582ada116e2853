// The built-in sum of points, vectors and matrices, and those types in expressions.
#include <complex>

#include "linalg.hpp"

// As programs do that name Bifold's points themselves. No other case has these in an expression.
template <>
inline constexpr std::string_view bifold::dialect_name<bifold::Point2d> = "Pair";

namespace conformance::linalg {
namespace {

TEST_SUITE_BEGIN("primitives/linalg");

/// Values of `Value`, each of which starts with `Count` numbers of the type T.
template <class Value, class T, std::size_t Count>
struct Summands {
  static std::vector<Value> drawn(std::size_t count, u64 seed = 1) {
    const std::vector<T> numbers = random_values<T>(count * Count, seed);
    std::vector<Value> values(count);
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(&values[i], &numbers[i * Count], Count * sizeof(T));
    return values;
  }

  static std::vector<T> flat(const std::vector<Value>& values) {
    std::vector<T> numbers;
    for (const Value& value : values)
      std::ranges::copy(numbers_in<T>(value, Count), std::back_inserter(numbers));
    return numbers;
  }

  static std::vector<Value> sums(const std::vector<Value>& values,
                                 const std::optional<Value>& initial = {}) {
    const auto both = [](Value a, const Value& b) {
      std::vector<T> sum = numbers_in<T>(a, Count);
      for (std::size_t k = 0; k < Count; ++k)
        sum[k] = combine(bf::Op::sum, sum[k], numbers_in<T>(b, Count)[k]);
      std::memcpy(&a, sum.data(), Count * sizeof(T));
      return a;
    };
    return prefixes_by(values, both, initial, Value{}, false);
  }

  static void check(const std::vector<Value>& got, const std::vector<Value>& wanted) {
    check_result(flat(got), flat(wanted));
  }

  static void check_reduce() {
    bf::Queue queue{device()};
    const std::vector<Value> values = drawn(std::min<std::size_t>(max_size(), 1500));
    check({bf::reduce(queue, bf::to_device(queue, values))}, {sums(values).back()});
    if constexpr (sizeof(T) >= 4) check({bf::host::reduce(values)}, {sums(values).back()});
  }

  static void check_scans() {
    bf::Queue queue{device()};
    for (const std::size_t n : sizes({0, 1, 7, 2500, 70001})) {
      CAPTURE(n);
      std::vector<Value> values = drawn(n);
      if (n != 0)
        std::memcpy(values.data(), std::vector<T>(Count, -T{0}).data(), Count * sizeof(T));
      const Value initial = drawn(1, 2).front();
      const std::vector<Value> plain = sums(values);
      const std::vector<Value> seeded = sums(values, initial);
      Fenced<Value> input{queue, values, 1};
      Fenced<Value> output{queue, values, 3};
      bf::inclusive_scan(queue, input.span(), output.span());
      check(output.read(), inclusive_part(plain));
      bf::exclusive_scan(queue, input.span(), output.span(), {.initial = initial});
      check(output.read(), exclusive_part(seeded));
      check({bf::reduce(queue, input.span())}, {plain.back()});

      std::vector<Value> on_host(n);
      check({bf::host::inclusive_scan(values, on_host)}, {plain.back()});
      check(on_host, inclusive_part(plain));
      check({bf::host::exclusive_scan(values, values, {.initial = initial})}, {seeded.back()});
      check(values, exclusive_part(seeded));
    }
  }

  static void check_runs() {
    bf::Queue queue{device()};
    check_runs(queue, sizes({1, 3, 40, 2, 1300, 9}), 1);
  }

  static void check_runs(bf::Queue& queue, const std::vector<std::size_t>& lengths, u64 seed) {
    std::vector<u32> offsets{0};
    std::vector<u32> keys;
    for (const std::size_t length : lengths) {
      keys.resize(keys.size() + length, offsets.back());
      offsets.push_back(static_cast<u32>(keys.size()));
    }
    const std::vector<Value> values = drawn(keys.size(), seed);
    std::vector<Value> totals;
    std::vector<Value> scanned;
    for (std::size_t run = 0; run + 1 < offsets.size(); ++run) {
      const std::vector<Value> own = sums(part_of(values, offsets[run], offsets[run + 1]));
      totals.push_back(own.back());
      scanned.insert(scanned.end(), own.begin() + 1, own.end());
    }
    bf::Buffer<Value> input = bf::to_device(queue, values);
    const bf::Buffer<u32> device_keys = bf::to_device(queue, keys);
    check(bf::to_host(queue, bf::reduce_by_key(queue, device_keys, input).values), totals);

    offsets.push_back(offsets.back());
    totals.emplace_back();
    bf::Buffer<Value> results{queue, totals.size()};
    bf::segmented_reduce(queue, input, bf::to_device(queue, offsets), results);
    check(bf::to_host(queue, results), totals);
    bf::inclusive_scan_by_key(queue, device_keys, input, input);
    check(bf::to_host(queue, input), scanned);
  }
};

TEST_CASE("linalg: scans sum points in the combining order, on the host too [strict]") {
  Summands<bf::Point3f, f32, 3>::check_scans();
}

TEST_CASE("linalg: points of f64 are summed whole, by segment and by key [strict]") {
  Summands<bf::Point3d, f64, 3>::check_scans();
  Summands<bf::Point3d, f64, 3>::check_runs();
}

TEST_CASE("linalg: vectors of integers are summed by segment and by key, and wrap") {
  Summands<bf::i32x4, i32, 4>::check_runs();
  Summands<bf::i8x2, i8, 2>::check_reduce();
}

TEST_CASE("linalg: vectors and matrices are summed [strict]") {
  Summands<bf::f32x4, f32, 4>::check_reduce();
  Summands<bf::vec3f, f32, 3>::check_reduce();
  Summands<bf::mat3f, f32, 9>::check_reduce();
}

TEST_CASE("linalg: points have no built-in order") {
  bf::Queue queue{device()};
  std::vector<bf::Point2f> points(2);
  CHECK_REFUSED(bf::InvalidArgument, "reduce: Point2f has no built-in order",
                bf::reduce(queue, bf::to_device(queue, points), {.op = bf::Op::min}));
  CHECK_REFUSED(bf::InvalidArgument, "reduce: Point2f has no built-in order",
                bf::host::reduce(points, {.op = bf::Op::max}));
  CHECK_REFUSED(bf::InvalidArgument,
                "inclusive_scan: the output holds 1 element, but the input has 2",
                bf::host::inclusive_scan(points, std::span{points}.first(1)));
}

TEST_CASE("linalg: expressions and operators need no include") {
  bf::Queue queue{device()};
  const auto points = bf::to_device(queue, std::vector<bf::Point3f>{{1, 2, 3}, {4, 0, -6}});
  const auto masses = bf::to_device(queue, std::vector<f32>{3, 4});
  CHECK(bf::transform_reduce<bf::Point3f>(queue, {"to_point(m * mul(add(a, a), to_vec(x)) + g)",
                                                  {{"m", masses},
                                                   {"x", points},
                                                   {"a", bf::identity_mat3f()},
                                                   {"g", bf::vec3f{0, 0, 100}}}}) ==
        bf::Point3f{38, 12, 170});
  CHECK(bf::reduce(queue, points, {.op = bf::Operator{"to_point(min(to_vec(a), to_vec(b)))"}}) ==
        bf::Point3f{1, 0, -6});
  CHECK(bf::transform_reduce<f32>(queue, {"length(make_vec2f(3 * m, 4 * m))", {{"m", masses}}}) ==
        35);
}

TEST_CASE("linalg: a mirrored vector of points is scanned on either side") {
  bf::Queue queue{device()};
  for (const bf::Site site : {bf::Site::device(queue), bf::Site::host()}) {
    bf::MirroredVector<bf::Point3f> points(device(), 3, bf::Point3f{1, 2, 4});
    bf::inclusive_scan(site, points, points);
    CHECK(points.read_host().back() == bf::Point3f{3, 6, 12});
  }
}

TEST_CASE("linalg: vectors keep their operators beside complex numbers") {
  bf::Queue queue{device()};
  const auto points = bf::to_device(queue, std::vector<bf::Point2f>{{1, 2}, {4, 0}});
  CHECK(bf::transform_reduce<bf::Point2f>(
            queue, {"to_point(modulus(z * z) * -to_vec(x) / 5 + index)",
                    {{"x", points}, {"z", std::complex<f32>{0, 5}}}}) == bf::Point2f{-24, -9});
}

TEST_CASE(
    "linalg: a point of f64 that has a dialect_name is the user's to declare, but is summed") {
  bf::Queue queue{device()};
  const auto points = bf::to_device(queue, std::vector<bf::Point2d>{{1, 2}, {4, 8}});
  const bf::Source own{"own", R"(
    typedef struct { f64 at[2]; } Pair;
    typedef i32 vec3f;
    DEVICE Pair transpose(Pair p) {
      const Pair made = {{p.at[1], p.at[0]}};
      return made;
    })"};
  CHECK(bf::transform_reduce<bf::Point2d>(queue, {"transpose(x)", {{"x", points}}, own}) ==
        bf::Point2d{10, 5});
  CHECK(bf::reduce(queue, points) == bf::Point2d{5, 10});
}

TEST_CASE("[random] linalg: vectors are summed in runs of any length") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    std::vector<std::size_t> lengths(1 + generator.below(12));
    for (std::size_t& length : lengths) length = 1 + generator.size(5000);
    Summands<bf::i32x4, i32, 4>::check_runs(queue, lengths, generator.bits());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::linalg
