#include <cfenv>

#include "terms.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("exact/host");

/// With few cells each gets a sum of its own, and with many the terms are sorted.
template <class Index = u32, class T>
void check_host_scatter(Terms<T> terms, const std::vector<T>& start, const std::vector<T>& wanted) {
  const std::vector<T> many(start.size() + terms.size() + 1, -T{0});
  std::vector<T> output = starting_with(start, many);
  bf::host::scatter_add(terms.values, converted<Index>(terms.cells), output);
  check_sums(output, starting_with(wanted, many));

  terms.add(start.size(), 0, 12 * (start.size() + 1));
  output = start;
  output.push_back(1);
  bf::host::scatter_add(std::span<const T>{terms.values}, converted<Index>(terms.cells),
                        std::span{output});
  CHECK_EQ(output.back(), 1);
  check_sums(part_of(output, 0, start.size()), wanted);
}

TEST_CASE_TEMPLATE("the host's exact sums give the known totals", T, f32, f64) {
  for (const auto& sums : {known_sums_in_every_order<T>(), sums_at_every_exponent<T>()}) {
    check_sums(
        tabulated(sums.size(), [&](std::size_t i) { return bf::host::exact_sum(sums[i].terms); }),
        totals_of(sums));
    check_host_scatter(in_own_cells(sums), std::vector<T>(sums.size()), totals_of(sums));
  }
  check_sums<T>({bf::host::exact_sum(std::vector<T>{})}, {0});
}

TEST_CASE_TEMPLATE("the host's exact sums ignore the thread's rounding mode", T, f32, f64) {
  const std::vector<KnownSum<T>> sums = known_sums<T>();
  const Terms<T> terms = in_own_cells(sums);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::vector<T> scattered(sums.size());
    std::fesetround(mode);
    const auto totals =
        tabulated(sums.size(), [&](std::size_t i) { return bf::host::exact_sum(sums[i].terms); });
    bf::host::scatter_add(terms.values, terms.cells, scattered);
    std::fesetround(FE_TONEAREST);
    check_bits(totals, totals_of(sums));
    check_bits(scattered, totals);
  }
}

TEST_CASE_TEMPLATE("the host's scatter_add adds to the old values and keeps the others", T, f32,
                   f64) {
  const T marked_nan = std::bit_cast<T>(~BitsOf<T>{0} << 3U);
  const T nan = std::numeric_limits<T>::quiet_NaN();
  const T vast = static_cast<T>(1e30);
  const std::vector<T> start{-T{0}, -T{0}, -T{0}, marked_nan, marked_nan, vast, INFINITY};
  const Terms<T> terms{{1, -1, -T{0}, 0, -vast, 1, -1}, {1, 1, 2, 4, 5, 5, 6}};
  const std::vector<T> wanted{-T{0}, 0, 0, marked_nan, nan, 1, INFINITY};
  check_host_scatter<u32>(terms, start, wanted);
  check_host_scatter<i32>(terms, start, wanted);
  check_host_scatter<u64>(terms, start, wanted);
  check_host_scatter<i64>(terms, start, wanted);
  check_host_scatter<u32, T>({}, start, start);
  CHECK_NOTHROW(bf::host::scatter_add(std::span<T>{}, std::span<u32>{}, std::span<T>{}));
}

TEST_CASE_TEMPLATE("[large] no word of the host's exact sums overflows unseen", T, f32, f64) {
  const Terms<T> terms = terms_that_carry<T>(sizeof(T) == 4 ? 600 : 4200);
  const std::vector<T> start(128);
  check_host_scatter(terms, start, sums_of(terms, start));

  constexpr T most = std::numeric_limits<T>::max();
  std::vector<T> values(1U << 22U, -most);
  check_sums<T>({bf::host::exact_sum(values)}, {-INFINITY});
  values.insert(values.end(), values.size(), most);
  values.push_back(1);
  check_sums<T>({bf::host::exact_sum(values)}, {1});
}

TEST_CASE("the host's scatter_add refuses bad indices, sizes and overlaps, and changes nothing") {
  const std::vector<f32> values{1, 2, 3};
  std::vector<f32> output{4, 5, 6, 7};
  const auto check_refused = [&](auto wrong) {
    using Index = decltype(wrong);
    CHECK_REFUSED(bf::InvalidArgument,
                  "scatter_add: element 1 of the index span is " + std::to_string(wrong) +
                      ", which is outside an output of size 4",
                  bf::host::scatter_add(values, std::array<Index, 3>{0, wrong, 9}, output));
  };
  check_refused(u32{4});
  check_refused(i32{-1});
  check_refused((u64{1} << 32U) + 1);
  check_refused(std::numeric_limits<i64>::min());

  const std::array<u32, 2> cells{};
  const std::span all{output};
  CHECK_REFUSED(bf::InvalidArgument, "outside an output of size 0",
                bf::host::scatter_add(all.first(2), cells, std::span<f32>{}));
  CHECK_REFUSED(bf::InvalidArgument,
                "scatter_add: the index span holds 2 elements, but the value span has 3",
                bf::host::scatter_add(values, cells, output));
  CHECK_REFUSED(bf::InvalidArgument, "scatter_add: the value span and the output overlap",
                bf::host::scatter_add(all.first(2), cells, all.last(3)));
  check_bits(output, {4, 5, 6, 7});
}

TEST_CASE_TEMPLATE("[random] the host's exact sums agree with wide integers", T, f32, f64) {
  in_random_rounds([](bf::Queue& /*queue*/, Generator& generator) {
    const std::size_t count = generator.size(50'000);
    const std::size_t cell_count = std::max<std::size_t>(1, generator.size(5000));
    const Sharing sharing = sharings.at(generator.below(sharings.size()));
    const Mix mix = mixes.at(generator.below(mixes.size()));
    const Terms<T> terms =
        random_terms<T>(generator, mix, random_cells(generator, sharing, count, cell_count));
    const std::vector<T> start =
        generator.toss() ? generator.keys<T>(cell_count) : std::vector<T>(cell_count);
    check_host_scatter(terms, start, sums_of(terms, start));
    check_sums<T>({bf::host::exact_sum(terms.values)}, {sum_of(terms.values)});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
