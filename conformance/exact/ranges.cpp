// Accumulators whose options narrow the range of their terms.

#include "kernels.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("exact/ranges");

/// The power of two at or below the resolution.
std::optional<f64> unit_of(const bf::AccumulatorOptions& options) {
  if (!options.resolution) return std::nullopt;
  return std::ldexp(1.0, std::ilogb(*options.resolution));
}

template <class T>
T largest_of(const bf::AccumulatorOptions& options) {
  constexpr f64 most = std::numeric_limits<T>::max();
  return static_cast<T>(std::min(options.largest.value_or(most), most));
}

/// Terms from far below the resolution up to the largest, with ties and the largest itself.
template <class T>
void check_range(bf::Queue& queue, Generator& generator, const bf::AccumulatorOptions& options) {
  INFO("largest ", options.largest.value_or(0), ", resolution ", options.resolution.value_or(0));
  using Limits = std::numeric_limits<T>;
  const T largest = largest_of<T>(options);
  const int lowest = std::ilogb(options.resolution.value_or(Limits::denorm_min())) - 4;
  const int highest = std::max(lowest, std::ilogb(largest));
  const auto draw = [&](int exponent) {
    const T fraction = random_term<T>(generator, Limits::max_exponent - 1, 1);
    const T few_bits = std::round(8 * fraction) / 8;
    return std::clamp(std::ldexp(generator.toss() ? fraction : few_bits, exponent), -largest,
                      largest);
  };

  const std::size_t cell_count = std::min<std::size_t>(max_size() / 8, 300);
  Terms<T> terms;
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    const int any =
        lowest + static_cast<int>(generator.below(static_cast<std::size_t>(highest - lowest) + 1));
    const int exponent = generator.one_of({lowest, any, highest});
    for (u32 i = generator.below(6); i != 0; --i)
      terms.add(cell, draw(exponent + static_cast<int>(generator.below(6))));
    if (generator.toss()) continue;
    terms.add(cell, largest);
    terms.add(cell, -largest);
  }
  check_sums(accumulated(queue, terms, cell_count, options),
             sums_of(terms, std::vector<T>(cell_count), unit_of(options)));
}

TEST_CASE_TEMPLATE("each term is rounded to the resolution on its own", T, f32, f64) {
  bf::Queue queue{device()};
  const T above_half = std::nextafter(T{0.5}, T{1});
  const std::vector<KnownSum<T>> sums{
      {{0.5}, 0},        {{1.5}, 2},          {{2.5}, 2},
      {{-0.5}, 0},       {{-1.5}, -2},        {{-2.5}, -2},
      {{above_half}, 1}, {{-above_half}, -1}, {{0.25, 0.25, 0.25, 0.5}, 0},
      {{0.75, 0.75}, 2}, {{99.5, 100}, 200},  {{-std::numeric_limits<T>::denorm_min()}, 0}};
  for (const f64 resolution : {1.0, 1.999}) {
    check_sums(accumulated(queue, in_own_cells(sums), sums.size(), {100, resolution}),
               totals_of(sums));
    check_sums(accumulated(queue, in_own_cells(sums), sums.size(), {.resolution = resolution}),
               totals_of(sums));
  }
}

TEST_CASE_TEMPLATE("an accumulator of any range sums its rounded terms exactly", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{1};
  using Limits = std::numeric_limits<T>;
  using Doubles = std::numeric_limits<f64>;
  for (const bf::AccumulatorOptions& options :
       std::initializer_list<bf::AccumulatorOptions>{{1, 1},
                                                     {1000, 1e-9},
                                                     {.largest = 0.1},
                                                     {.resolution = 0.1},
                                                     {1e30, 1e20},
                                                     {Limits::min(), Limits::denorm_min()},
                                                     {Limits::denorm_min(), Limits::denorm_min()},
                                                     {Limits::max(), Limits::max() / 1024},
                                                     {Limits::max(), Limits::max()},
                                                     {Doubles::max(), Doubles::denorm_min()}})
    check_range<T>(queue, generator, options);

  // On both sides of the ranges at which a cell needs another word.
  for (const int places : {23, 24, 31, 32, 33, 41, 42, 43, 44, 52, 53, 54, 64, 74, 75, 76, 107})
    check_range<T>(queue, generator, {std::ldexp(1.0, places - 30), 0x1p-30});
}

TEST_CASE_TEMPLATE("a finite term above the largest raises a fault at its cell", T, f32, f64) {
  bf::Queue queue{device()};
  // As a float, the first is rounded up and the second down.
  for (const f64 largest : {0.1, 0.7, 4096.0}) {
    const auto most = static_cast<T>(largest);
    const T above = std::nextafter(most, T{INFINITY});
    for (const T wrong : {above, -above, std::numeric_limits<T>::max()}) {
      bf::Accumulator<T> sums{queue, 5, {.largest = largest}};
      CHECK_FAULT(queue,
                  "spread: accumulate: a term for this cell is above the accumulator's `largest`",
                  2, spread<T>(queue, sums, {most, wrong, -most, wrong, most}, {0, 4, 1, 2, 2}));
      check_sums(totals_of(queue, sums), {most, -most, most, 0, 0});
    }
  }
}

TEST_CASE_TEMPLATE("a narrow accumulator takes infinities and NaNs", T, f32, f64) {
  bf::Queue queue{device()};
  const T nan = std::numeric_limits<T>::quiet_NaN();
  const std::vector<KnownSum<T>> sums{{{INFINITY, 1}, INFINITY},    {{2}, 2},
                                      {{-INFINITY, 1}, -INFINITY},  {{1, -nan}, nan},
                                      {{INFINITY, -INFINITY}, nan}, {{-T{0}}, 0}};
  bf::Accumulator<T> cells{queue, sums.size(), {2, 1}};
  spread(queue, cells, in_own_cells(sums));
  check_sums(totals_of(queue, cells), totals_of(sums));
  cells.clear(queue);
  check_bits(totals_of(queue, cells), std::vector<T>(sums.size()));
}

TEST_CASE_TEMPLATE("[large] a narrow accumulator's sums may be far above the largest", T, f32,
                   f64) {
  bf::Queue queue{device()};
  constexpr T largest = 0x1p42;
  constexpr u32 times = (1U << 22U) + (1U << 21U);
  bf::Accumulator<T> sums{queue, 2, {largest, 1}};
  spread_millions<T>(queue, sums, {largest, -largest}, {0, 1}, times);
  check_sums(totals_of(queue, sums), {largest * times, -largest * times});
  spread<T>(queue, sums, {1, 1}, {0, 1});
  spread_millions<T>(queue, sums, {-largest, largest}, {0, 1}, times);
  check_sums(totals_of(queue, sums), {1, 1});
}

TEST_CASE_TEMPLATE("an accumulator's memory follows from its range", T, f32, f64) {
  bf::Queue queue{device()};
  const auto bytes_a_cell = [&](const bf::AccumulatorOptions& options) {
    const bf::Accumulator<T> sums{queue, 1000, options};
    CHECK_EQ(sums.size(), 1000);
    return sums.memory_bytes() / sums.size();
  };
  CHECK_EQ(bytes_a_cell({}), sizeof(T) == 4 ? 80 : 536);
  CHECK_LE(bytes_a_cell({1e300, 1e-320}), bytes_a_cell({}));
  CHECK_LT(bytes_a_cell({.largest = 1}), bytes_a_cell({}));
  CHECK_LT(bytes_a_cell({.resolution = 1}), bytes_a_cell({}));
  for (const f64 resolution : {1.0, 1.999, 1e-9, 3e7}) {
    for (const f64 ratio : {1.0, 0x1p40, 0x1p42})
      CHECK_EQ(bytes_a_cell({ratio * resolution, resolution}), 16);
  }
}

TEST_CASE("an accumulator refuses a range that is not positive, finite and in order") {
  bf::Queue queue{device()};
  using Sums = bf::Accumulator<f32>;
  for (const f64 wrong : {0.0, -1.0, f64{INFINITY}, f64{NAN}}) {
    CHECK_REFUSED(bf::InvalidArgument, "largest", Sums{queue, 1, {.largest = wrong}});
    CHECK_REFUSED(bf::InvalidArgument, "resolution", Sums{queue, 1, {.resolution = wrong}});
    CHECK_REFUSED(bf::InvalidArgument, "resolution", Sums{queue, 0, {1, wrong}});
  }
  CHECK_REFUSED(bf::InvalidArgument, "resolution", Sums{queue, 1, {1, 1.5}});
}

TEST_CASE_TEMPLATE("[random] a narrow accumulator agrees with wide integers", T, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    constexpr u32 exponents = (2 * std::numeric_limits<T>::max_exponent) - 1;
    const u32 first = 1 + generator.below(exponents - 1);
    const u32 width = std::min(exponents - first, generator.one_of({8U, 50U, 150U}));
    const f64 a = std::abs(random_term<T>(generator, first, 1));
    const f64 b = std::abs(random_term<T>(generator, first, width));
    check_range<T>(queue, generator, {std::max(a, b), std::min(a, b)});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
