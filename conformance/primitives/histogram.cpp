#include <ranges>

#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/histogram");

/// `bin_of` gives `bins` for a value that is not counted.
template <class Count, class T, class Bin, class... Range>
void check_histogram(bf::Queue& queue, const std::vector<T>& values, std::size_t bins,
                     const Bin& bin_of, Range... range) {
  INFO(values.size(), " values in ", bins, " bins");
  std::vector<Count> wanted(bins + 1);
  for (const T value : values) ++wanted.at(static_cast<std::size_t>(bin_of(value)));
  wanted.pop_back();
  Fenced<T> input{queue, values, values.size() % 16};
  Fenced<Count> counts{queue, random_values<Count>(bins), 1};
  bf::histogram(queue, input, counts, range...);
  check_result(counts.read(), wanted);
}

TEST_CASE("a histogram counts each index in few bins or many") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 17, 35, 4096, 100'003})) {
    check_histogram<u32>(queue, random_values<u8>(size), 256, std::identity{});
    check_histogram<u32>(queue, std::vector<u8>(size, 2), 3, std::identity{});
    for (const std::size_t bins : sizes({100, 9216, 9217, 300'000})) {
      std::vector<i32> values = random_values<i32>(size);
      for (i32& value : values) value = static_cast<i32>(static_cast<u32>(value) % bins);
      check_histogram<u64>(queue, values, bins, std::identity{});
    }
  }
}

TEST_CASE("even bins of integers are exact and leave out the rest") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 50'001);
  for (const i64 high : {-1000 + (7 * 4096), 32'768, -999}) {
    const auto bin_of = [&](i64 x) {
      return x < -1000 || x >= high ? 7 : (x + 1000) * 7 / (high + 1000);
    };
    check_histogram<u32>(queue, random_values<i16>(size), 7, bin_of, -1000, high);
  }
  constexpr u64 quarter = u64{1} << 62U;
  check_histogram<u32>(
      queue, random_values<u64>(size), 3, [](u64 x) { return x / quarter; }, u64{0}, 3 * quarter);
}

TEST_CASE("even bins of integers are exact over the widest ranges") {
  __extension__ using Wide = __int128;
  bf::Queue queue{device()};
  const auto check = [&]<class T>(T low, T high, std::size_t bins) {
    const Wide width = Wide{high} - low;
    std::vector<T> values = random_values<T>(200);
    for (std::size_t bin = 0; bin <= bins; bin += 1 + (bins / 300)) {
      for (const int by : {-1, 0, 1})
        values.push_back(static_cast<T>(low + (width * bin / bins) + by));
    }
    const auto bin_of = [&](T x) {
      return x < low || x >= high ? bins : (Wide{x} - low) * bins / width;
    };
    check_histogram<u32>(queue, values, bins, bin_of, low, high);
  };
  for (const std::size_t bins : sizes({1, 3, 1000, 99'991})) {
    check(i64{1'700'000'000'000'000'000}, i64{1'730'000'000'000'000'000}, bins);
    check(std::numeric_limits<i64>::min(), std::numeric_limits<i64>::max(), bins);
    check(u64{0}, ~u64{0}, bins);
    check(i64{-3}, i64{4}, bins);
  }
}

/// A sum of multiples of doubles, with every bit kept.
class ExactSum {
 public:
  ExactSum& add(f64 x, i64 times) {
    int exponent = 0;
    auto significand = static_cast<i64>(std::ldexp(std::frexp(x, &exponent), 53));
    const int place = exponent + 1074;
    const i64 shifted = times * (i64{1} << (place % digit_bits));
    for (auto at = static_cast<std::size_t>(place / digit_bits); significand != 0; ++at) {
      digits_.at(at) += significand % base * shifted;
      significand /= base;
    }
    return *this;
  }

  [[nodiscard]] bool is_negative() const {
    i64 carry = 0;
    for (const i64 digit : digits_) carry = (carry + digit) >> digit_bits;
    return carry < 0;
  }

 private:
  static constexpr int digit_bits = 12;
  static constexpr i64 base = 1 << digit_bits;
  std::array<i64, 190> digits_{};
};

template <class T>
void check_float_bins(bf::Queue& queue, T low, T high, std::size_t bins) {
  INFO("from ", low, " to ", high);
  const auto count = static_cast<i64>(bins);
  const auto bin_of = [&](T x) {
    if (!(x >= low && x < high)) return count;
    return *std::ranges::partition_point(std::views::iota(i64{0}, count), [&](i64 bin) {
      return !ExactSum{}.add(x, count).add(low, bin + 1 - count).add(high, -bin - 1).is_negative();
    });
  };
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = random_keys<T>(100);
  values.insert(values.end(), {0, -T{0}, Limits::denorm_min(), -Limits::denorm_min(),
                               Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()});
  for (std::size_t bin = 0; bin <= bins; bin += 1 + (bins / 200)) {
    const long double part = static_cast<long double>(bin) / static_cast<long double>(bins);
    const auto edge = static_cast<T>(((1 - part) * low) + (part * high));
    values.insert(values.end(), {std::nextafter(edge, low), edge, std::nextafter(edge, high)});
  }
  check_histogram<i32>(queue, values, bins, bin_of, low, high);
}

TEST_CASE_TEMPLATE("[strict] even bins of floats are exact and leave out the rest", T, f32, f64) {
  bf::Queue queue{device()};
  using Limits = std::numeric_limits<T>;
  constexpr T tiny = Limits::denorm_min();
  for (const std::size_t bins : sizes({1, 2, 3, 1000, 100'003})) {
    for (const auto& [low, high] :
         std::initializer_list<std::pair<T, T>>{{-47, 100},
                                                {0, 1},
                                                {T{1} / 10, T{7} / 10},
                                                {-1, 1},
                                                {-9, -T{1} / 3},
                                                {-tiny, 3},
                                                {-5, tiny},
                                                {Limits::lowest(), Limits::max()},
                                                {-3 * tiny, 1000 * tiny},
                                                {1, 1 + (5 * Limits::epsilon())},
                                                {Limits::min(), Limits::max()}}) {
      check_float_bins(queue, low, high, bins);
    }
  }
}

TEST_CASE("[large] [strict] there may be more bins than a float can count") {
  bf::Queue queue{device()};
  check_float_bins(queue, -0.3F, 1e3F, (std::size_t{1} << 24U) + 1);
}

TEST_CASE("whole numbers fall in their own unit bins") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1000, 2999, 5001, 100'000, 1'000'000})) {
    const std::vector<f32> values =
        tabulated(size, [](std::size_t i) { return static_cast<f32>(i); });
    check_histogram<u32>(queue, values, size, std::identity{}, 0.0F, static_cast<f32>(size));
  }
}

TEST_CASE("a value that is no bin's index raises a fault") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 20'001);
  Fenced<u64> counts{queue, std::vector<u64>(100), 40};
  for (const std::size_t place : {std::size_t{0}, (size / 2) + 1, size - 1}) {
    std::vector<i32> values(size, 99);
    values.back() = 100;
    values[place] = -1;
    Fenced<i32> input{queue, values, 1};
    CHECK_FAULT(queue, "histogram: a value is not the index of a bin", place,
                bf::histogram(queue, input, counts));
  }
  CHECK_EQ(counts.read().size(), 100);
}

TEST_CASE("[huge] a bin counts past 2^32") {
  bf::Queue queue{device()};
  bf::Buffer<u8> values{queue, (std::size_t{1} << 32U) + 5};
  bf::fill(queue, values, 1);
  bf::Buffer<u64> counts{queue, 2};
  bf::histogram(queue, values, counts);
  check_bits(bf::to_host(queue, counts), {0, values.size()});
  CHECK_REFUSED(bf::InvalidArgument, "the count span is of u32, but may have to hold 4294967301",
                bf::histogram(queue, values, bf::Buffer<u32>{queue, 2}));
}

TEST_CASE("a histogram refuses a range that it cannot divide") {
  bf::Queue queue{device()};
  const bf::Buffer<f32> reals{queue, 3};
  bf::Buffer<u32> counts{queue, 3};
  CHECK_REFUSED(bf::InvalidArgument, "histogram: the range is empty",
                bf::histogram(queue, reals, counts, 1, 1));
  CHECK_REFUSED(bf::InvalidArgument, "the range is empty",
                bf::histogram(queue, reals, counts, 0, std::nanf("")));
  CHECK_REFUSED(bf::InvalidArgument, "the range is infinite",
                bf::histogram(queue, reals, counts, 0, std::numeric_limits<f32>::infinity()));
  CHECK_REFUSED(bf::InvalidArgument, "there are no bins",
                bf::histogram(queue, reals, counts.subspan(3), 0, 1));
}

TEST_CASE("[random] a histogram counts each value of its range once") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const auto bins = static_cast<i64>(generator.size(40'000) + 1);
    const i64 low = i64{generator.below(60'000)} - 35'000;
    const i64 high = low + 1 + generator.below(70'000);
    const auto bin_of = [&](i64 x) {
      return x < low || x >= high ? bins : (x - low) * bins / (high - low);
    };
    const std::size_t size = generator.size(200'000);
    check_histogram<u32>(queue, random_values<i16>(size, generator.bits()),
                         static_cast<std::size_t>(bins), bin_of, low, high);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
