#include <complex>

#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/products");

TEST_CASE_TEMPLATE("a dot product has the bits of a sum of products", T, f32, f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 4097, 140'001})) {
    const std::vector<T> x = random_values<T>(size, 1);
    const std::vector<T> y = random_values<T>(size, 2);
    Fenced<T> left{queue, x, 1};
    check_result<T>({bf::dot(queue, left, bf::to_device(queue, y))},
                    {prefixes(tabulated(size, [&](std::size_t i) { return x[i] * y[i]; })).back()});
  }
}

TEST_CASE_TEMPLATE("complex dot products conjugate the left side and norms count both parts", T,
                   f32, f64) {
  using Complex = std::complex<T>;
  bf::Queue queue{device()};
  const bf::Buffer<Complex> x = bf::to_device(queue, std::vector<Complex>{{1, 2}, {2, -4}});
  const bf::Buffer<Complex> y = bf::to_device(queue, std::vector<Complex>{{3, 1}, {0, 1}});
  check_result<Complex>({bf::dot(queue, x, y)}, {{1, -3}});
  check_result<T>({bf::norm(queue, x)}, {5});
}

TEST_CASE_TEMPLATE("[strict] a norm is accurate wherever it can be represented", T, f32, f64) {
  using Limits = std::numeric_limits<T>;
  bf::Queue queue{device()};
  const auto norm_of = [&](const std::vector<T>& x) {
    return bf::norm(queue, bf::to_device(queue, x));
  };
  // The values span 24 binades, so some of these scales put them on both sides of each threshold.
  const std::vector<T> values = random_values<T>(std::min<std::size_t>(max_size(), 5000));
  for (int scale = Limits::min_exponent - 22; scale < Limits::max_exponent - 30;
       scale += Limits::max_exponent / 40) {
    INFO("scaled by 2^", scale);
    const auto x =
        tabulated(values.size(), [&](std::size_t i) { return std::ldexp(values[i], scale); });
    long double sum = 0;
    for (const T each : x) sum += std::pow(std::ldexp(static_cast<long double>(each), -scale), 2);
    const T got = norm_of(x);
    CHECK_LE(std::abs((std::ldexp(static_cast<long double>(got), -scale) / std::sqrt(sum)) - 1),
             4 * Limits::epsilon());
    digest(std::vector{got});
  }
  const T least = Limits::denorm_min();
  check_result<T>({norm_of({}), norm_of({-0.0}), norm_of({3 * least, -4 * least}),
                   norm_of({least, -Limits::max(), 1}), norm_of({1, -Limits::infinity()}),
                   norm_of({Limits::max(), Limits::quiet_NaN(), least})},
                  {0, 0, 5 * least, Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
}

template <class T>
void check_extreme(const bf::Extreme<T>& got, const std::vector<T>& values, std::ptrdiff_t index) {
  check_result<u64>({got.index}, {static_cast<u64>(index)});
  check_result<T>({got.value}, {values.at(static_cast<std::size_t>(index))});
}

TEST_CASE_TEMPLATE("argmin and argmax find the first of those that tie", T, i8, u64, f32) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1, 2, 1025, 4096, 4097, 140'001})) {
    // Each value comes twice.
    const std::vector<T> half = random_values<T>((size + 1) / 2, size);
    const auto values = tabulated(size, [&](std::size_t i) { return half[i % half.size()]; });
    Fenced<T> input{queue, values, size % 4};
    check_extreme(bf::argmin(queue, input), values,
                  std::ranges::min_element(values) - values.begin());
    check_extreme(bf::argmax(queue, input), values,
                  std::ranges::max_element(values) - values.begin());
  }
}

TEST_CASE("[large] argmax finds the first of millions that tie") {
  bf::Queue queue{device()};
  std::vector<f32> values(5'000'003, 1);
  std::fill(values.begin() + 2'345'678, values.end(), 2);
  check_extreme(bf::argmax(queue, bf::to_device(queue, values)), values, 2'345'678);
}

TEST_CASE("argmin and argmax use the order of sorts") {
  bf::Queue queue{device()};
  constexpr f32 infinity = std::numeric_limits<f32>::infinity();
  const auto check_both = [&](const std::vector<f32>& values, std::ptrdiff_t least,
                              std::ptrdiff_t greatest) {
    const bf::Buffer<f32> input = bf::to_device(queue, values);
    check_extreme(bf::argmin(queue, input), values, least);
    check_extreme(bf::argmax(queue, input), values, greatest);
  };
  check_both({infinity, infinity}, 0, 0);
  check_both({-3, -2}, 0, 1);
  check_both({0.0F, -0.0F}, 0, 0);
  check_both({infinity, -std::nanf(""), 1, std::nanf("")}, 2, 1);
  CHECK(bf::argmin(queue, bf::Span<f32>{}) == bf::Extreme<f32>{0, infinity});
  CHECK(bf::argmax(queue, bf::Span<f32>{}) == bf::Extreme<f32>{0, -infinity});
}

TEST_CASE("dot and norm refuse wrong sizes") {
  bf::Queue queue{device()};
  bf::Buffer<f32> x{queue, 3};
  CHECK_REFUSED(bf::InvalidArgument, "dot: y holds 2 elements, but x has 3",
                bf::dot(queue, x, x.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "norm: the input and the result overlap",
                bf::norm(queue, x, x.subspan(2)));
}

TEST_CASE("[random] [strict] an expression and its sums have the bits of the host's") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(200'000);
    const std::vector<f32> x = random_values<f32>(size, generator.bits());
    const std::vector<f32> y = random_values<f32>(size, generator.bits());
    const auto products = tabulated(size, [&](std::size_t i) { return x[i] * y[i]; });
    Fenced<f32> left{queue, x, generator.offset()};
    Fenced<f32> right{queue, y, generator.offset()};
    check_result<f32>({bf::dot(queue, left, right)}, {prefixes(products).back()});
    check_result<f32>(
        {bf::norm(queue, left)},
        {std::sqrt(prefixes(tabulated(size, [&](std::size_t i) { return x[i] * x[i]; })).back())});
    bf::transform(queue, {"x * y", {{"x", left}, {"y", right}}}, right);
    check_result(right.read(), products);
    if (size == 0) return;
    CHECK_EQ(bf::argmin(queue, right).index, std::ranges::min_element(products) - products.begin());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
