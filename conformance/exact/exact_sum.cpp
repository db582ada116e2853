#include "terms.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("exact/exact_sum");

template <class T>
void check_exact_sum(bf::Queue& queue, const std::vector<T>& values, std::size_t offset) {
  Fenced<T> input{queue, values, offset};
  Fenced<T> result{queue, {77}, 1};
  bf::exact_sum(queue, input, result);
  check_sums(result.read(), {sum_of(values)});
  check_bits(input.read(), values);
}

template <class T>
void check_known_sums(bf::Queue& queue, const std::vector<KnownSum<T>>& sums) {
  const bf::Buffer<T> values = bf::to_device(queue, in_own_cells(sums).values);
  bf::Buffer<T> totals{queue, sums.size()};
  std::size_t first = 0;
  for (std::size_t i = 0; i < sums.size(); first += sums[i++].terms.size())
    bf::exact_sum(queue, values.subspan(first, sums[i].terms.size()), totals.subspan(i, 1));
  check_sums(bf::to_host(queue, totals), totals_of(sums));
}

TEST_CASE_TEMPLATE("the reference for exact sums gives the known totals", T, f32, f64) {
  for (const auto& sums : {known_sums_in_every_order<T>(), sums_at_every_exponent<T>()})
    check_bits(sums_of(in_own_cells(sums), std::vector<T>(sums.size())), totals_of(sums));

  // One addition is rounded once too.
  Generator generator{1};
  for (const Mix mix : {Mix::ordinary, Mix::one_band, Mix::any_finite}) {
    std::vector<KnownSum<T>> pairs;
    for (int i = 0; i < 1000; ++i) {
      const std::vector<T> pair = random_terms<T>(generator, mix, 2);
      pairs.push_back({pair, pair[0] + pair[1]});
    }
    check_bits(sums_of(in_own_cells(pairs), std::vector<T>(pairs.size())), totals_of(pairs));
  }
}

TEST_CASE_TEMPLATE("exact_sum gives the known totals in every order", T, f32, f64) {
  bf::Queue queue{device()};
  check_known_sums(queue, known_sums_in_every_order<T>());
}

TEST_CASE_TEMPLATE("exact_sum keeps the last bit of a term at every exponent", T, f32, f64) {
  bf::Queue queue{device()};
  check_known_sums(queue, sums_at_every_exponent<T>());
}

TEST_CASE_TEMPLATE("exact_sum gives the known totals when the terms lie far apart", T, f32, f64) {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 70'001);
  for (const KnownSum<T>& sum : known_sums<T>()) {
    std::vector<T> values(size, -T{0});
    for (std::size_t i = 0; i < sum.terms.size(); ++i) values[i * (size - 1) / 2] = sum.terms[i];
    check_sums<T>({bf::exact_sum(queue, bf::to_device(queue, values))}, {sum.total});
  }
}

TEST_CASE_TEMPLATE("exact_sum is exact at any size and offset", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{2};
  std::size_t offset = 0;
  for (const std::size_t size : sizes({0, 1, 2, 3, 4, 5, 31, 257, 1023, 4097, 65'536, 300'007})) {
    for (const Mix mix : mixes) {
      INFO(size, " terms of mix ", static_cast<int>(mix));
      check_exact_sum(queue, random_terms<T>(generator, mix, size), offset++ % 5);
    }
  }
}

TEST_CASE_TEMPLATE("exact_sum takes only the terms that count", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{3};
  for (const std::size_t capacity : sizes({1, 300, 70'001})) {
    for (const std::size_t count : {std::size_t{0}, std::size_t{1}, capacity / 3, capacity}) {
      INFO(count, " of ", capacity);
      const std::vector<T> values = random_terms<T>(generator, Mix::cancelling, count);
      Fenced<T> storage{queue, starting_with(values, std::vector<T>(capacity, NAN)), 1};
      const bf::Buffer<u32> on_device = bf::to_device(queue, std::vector{static_cast<u32>(count)});
      check_sums<T>({bf::exact_sum(queue, bf::counted(storage, on_device))}, {sum_of(values)});
    }
  }
}

TEST_CASE_TEMPLATE("[large] no word of exact_sum overflows unseen", T, f32, f64) {
  bf::Queue queue{device()};
  bf::Buffer<T> values{queue, (std::size_t{1} << 26U) * sizeof(f32) / sizeof(T)};
  for (const T term : {just_below<T>(1), -just_below<T>(12)}) {
    ExactSum<T> wanted;
    wanted.add(term, values.size() - 1);
    wanted.add(term / 2);
    bf::fill(queue, values, term);
    bf::fill(queue, values.subspan(5, 1), term / 2);
    check_sums<T>({bf::exact_sum(queue, values)}, {wanted.rounded()});
  }

  constexpr T most = std::numeric_limits<T>::max();
  constexpr std::size_t half = std::size_t{1} << 22U;
  bf::fill(queue, values.subspan(0, half), most);
  bf::fill(queue, values.subspan(half, half), -most);
  check_sums<T>({bf::exact_sum(queue, values.subspan(0, half)),
                 bf::exact_sum(queue, values.subspan(half, half)),
                 bf::exact_sum(queue, values.subspan(1, (2 * half) - 1)),
                 bf::exact_sum(queue, values.subspan(0, (2 * half) + 1))},
                {INFINITY, -INFINITY, -most, -just_below<T>(12)});
  values = {};
  device().release_cached_memory();
}

TEST_CASE("[huge] exact_sum passes 2^32 terms") {
  bf::Queue queue{device()};
  bf::Buffer<f32> values{queue, (std::size_t{1} << 32U) + 12'345};
  bf::fill(queue, values, just_below<f32>(12));
  bf::fill(queue, values.subspan(values.size() - 1), -0x1p44F);
  ExactSum<f32> wanted;
  wanted.add(just_below<f32>(12), values.size() - 1);
  wanted.add(-0x1p44F);
  CHECK_EQ(bf::exact_sum(queue, values), wanted.rounded());
  values = {};
  device().release_cached_memory();
}

TEST_CASE("exact_sum refuses a result that is not one element of its own") {
  bf::Queue queue{device()};
  bf::Buffer<f32> values = bf::to_device(queue, std::vector<f32>{1, 2, 3});
  CHECK_REFUSED(bf::InvalidArgument, "exact_sum: the result holds 2 elements",
                bf::exact_sum(queue, values.subspan(0, 1), values.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "exact_sum: the result holds 0 elements",
                bf::exact_sum(queue, values, bf::Span<f32>{}));
  CHECK_REFUSED(bf::InvalidArgument,
                "exact_sum: ", bf::exact_sum(queue, values, values.subspan(1, 1)));
  check_bits(bf::to_host(queue, values), {1, 2, 3});

  const bf::Buffer<u32> too_many = bf::to_device(queue, std::vector{4U});
  CHECK_REFUSED(bf::KernelFault, "exact_sum: a count on the device is above its capacity",
                bf::exact_sum(queue, bf::counted(values, too_many)));
  CHECK_EQ(bf::exact_sum(queue, values), 6);
}

TEST_CASE_TEMPLATE("[unchecked] exact_sum takes under 1 KiB of scratch", T, f32, f64) {
  bf::Queue queue{device()};
  bf::Buffer<T> values{queue, std::min<std::size_t>(max_size(), 1'000'000)};
  bf::fill(queue, values, 1);
  bf::Buffer<T> result{queue, 1};
  CHECK_LE(scratch_of([&] { bf::exact_sum(queue, values, result); }), 1024);
  check_bits(bf::to_host(queue, result), {static_cast<T>(values.size())});
}

TEST_CASE_TEMPLATE("[random] exact_sum agrees with wide integers", T, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const Mix mix = mixes.at(generator.below(mixes.size()));
    const std::size_t size = generator.size(500'000);
    const std::vector<T> values = random_terms<T>(generator, mix, size);
    check_exact_sum(queue, values, generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
