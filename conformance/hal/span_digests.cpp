#include <complex>

#include "harness/generator.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/digest");

u64 split_mix(u64 seed) {
  u64 z = seed + 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
  return z ^ (z >> 31U);
}

template <class T>
using UnsignedOf =
    std::conditional_t<sizeof(T) == 1, u8, std::conditional_t<sizeof(T) == 2, u16, BitsOf<T>>>;

/// As the manual defines it.
class ExpectedDigest {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    ((sum_ += split_mix(bits(numbers) ^ split_mix(count_++))), ...);
  }
  [[nodiscard]] u64 value() const { return sum_; }

 private:
  template <class T>
  static u64 bits(T number) {
    return std::isnan(number) ? ~u64{0} : std::bit_cast<UnsignedOf<T>>(number);
  }

  u64 count_ = 0;
  u64 sum_ = 0;
};

template <class T>
u64 expected_digest(const std::vector<T>& values) {
  ExpectedDigest expected;
  for (const T value : values) expected.add(value);
  return expected.value();
}

template <class T>
void check_digest_of_numbers() {
  bf::Queue queue{device()};
  for (const std::size_t n : sizes({0, 1, 255, 257, 2999, 300001})) {
    CAPTURE(n);
    // Any bits, so that the floats have NaNs of many payloads.
    std::vector<T> values;
    for (const u64 bits : random_values<u64>(n + 1))
      values.push_back(std::bit_cast<T>(static_cast<UnsignedOf<T>>(bits)));
    const bf::Buffer<T> data = bf::to_device(queue, values);
    values.erase(values.begin());
    check_result(std::vector{bf::digest(queue, data.subspan(1))},
                 std::vector{expected_digest(values)});
  }
}

TEST_CASE("a digest is the documented hash, for numbers of each size") {
  CHECK_EQ(split_mix(1234567), 6457827717110365317U);  // the generator's published first output
  check_digest_of_numbers<u8>();
  check_digest_of_numbers<i16>();
  check_digest_of_numbers<i32>();
  check_digest_of_numbers<u64>();
  check_digest_of_numbers<f32>();
  check_digest_of_numbers<f64>();
}

struct Sample {
  u8 tag;
  f64 weight;
  bf::Point3f corners[2];
  std::complex<f32> phase;
  bf::Half level;
};

struct [[gnu::packed]] PackedSample {
  u8 tag;
  f32 weight;
};

struct SampleFlags {
  u8 low : 4;
  u8 high : 4;
};

TEST_CASE("a digest skips a struct's padding, and takes its NaNs as one") {
  bf::Queue queue{device()};
  const auto odd_nan = std::bit_cast<f32>(0xffc01234U);
  ExpectedDigest expected;
  std::vector<Sample> samples(3);
  std::ranges::fill(std::as_writable_bytes(std::span{samples}), std::byte{0x5a});
  for (Sample& sample : samples) {
    sample.tag = 7;
    sample.weight = -0.0;
    sample.corners[0] = sample.corners[1] = {1, odd_nan, 3};
    sample.phase = {odd_nan, 2};
    sample.level = {0xfe01};
    expected.add(u8{7}, -0.0, 1.0F, odd_nan, 3.0F, 1.0F, odd_nan, 3.0F, odd_nan, 2.0F, odd_nan);
  }
  CHECK_EQ(bf::digest(queue, bf::to_device(queue, samples)), expected.value());

  ExpectedDigest packed;
  packed.add(u8{1}, 2.5F, u8{3}, odd_nan);
  CHECK_EQ(
      bf::digest(queue, bf::to_device(queue, std::vector<PackedSample>{{1, 2.5F}, {3, odd_nan}})),
      packed.value());
  CHECK_EQ(bf::digest(queue, bf::to_device(queue, std::vector<SampleFlags>{{5, 5}})),
           expected_digest<u8>({0x55}));
}

TEST_CASE("a digest of a counted span is that of the elements that count") {
  bf::Queue queue{device()};
  bf::Buffer<u64> data = bf::to_device(queue, std::vector<u64>{4, 5, 6, 0});
  const bf::Buffer<u32> count = bf::to_device(queue, std::vector<u32>{2});
  bf::digest(queue, bf::counted(data.subspan(0, 3), count), data.subspan(3));
  CHECK_EQ(bf::to_host(queue, data).back(), expected_digest<u64>({4, 5}));
  CHECK_REFUSED(bf::InvalidArgument, "digest: the input and the result overlap",
                bf::digest(queue, data, data.subspan(3)));
}

TEST_CASE_TEMPLATE("[random] a digest of any span is the documented hash", T, u8, f32) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::vector<T> values = generator.keys<T>(generator.size(200'000));
    Fenced<T> data{queue, values, generator.offset()};
    CHECK_EQ(bf::digest(queue, data.span()), expected_digest(values));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
