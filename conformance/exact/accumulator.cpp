#include "kernels.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("exact/accumulator");

template <class T>
Terms<T> some_terms(Generator& generator, Mix mix, Sharing sharing, std::size_t cell_count) {
  const std::size_t count = std::min<std::size_t>(max_size(), 10'007);
  return random_terms<T>(generator, mix, random_cells(generator, sharing, count, cell_count));
}

TEST_CASE_TEMPLATE("an accumulator gives the known totals in every order", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{1};
  for (const auto& sums : {known_sums_in_every_order<T>(), sums_at_every_exponent<T>()}) {
    // The last cell has no term.
    const std::vector<T> wanted = starting_with(totals_of(sums), std::vector<T>(sums.size() + 1));
    const Terms<T> terms = in_own_cells(sums);
    check_sums(accumulated(queue, terms, wanted.size()), wanted);
    check_bits(accumulated(queue, shuffled(generator, terms), wanted.size()), wanted);
  }
}

TEST_CASE_TEMPLATE("an accumulator is exact however the lanes share cells", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{2};
  for (const Sharing sharing : sharings) {
    for (const Mix mix : mixes) {
      const std::size_t cell_count = generator.one_of({1U, 5U, 33U, 300U});
      INFO("sharing ", static_cast<int>(sharing), ", mix ", static_cast<int>(mix));
      const Terms<T> terms = some_terms<T>(generator, mix, sharing, cell_count);
      check_sums(accumulated(queue, terms, cell_count), sums_of(terms, std::vector<T>(cell_count)));
    }
  }
}

TEST_CASE_TEMPLATE("an accumulator has the same bits under fast arithmetic", T, f32, f64) {
  bf::Queue queue{device()};
  const auto fast = spreading_kernel<T>(bf::Arithmetic::fast);
  for (const auto& sums : {known_sums<T>(), sums_at_every_exponent<T>()}) {
    const Terms<T> terms = in_own_cells(sums);
    bf::Accumulator<T> cells{queue, sums.size()};
    fast(queue, terms.size(), cells, bf::to_device(queue, terms.values),
         bf::to_device(queue, converted<i64>(terms.cells)), terms.size(), 1);
    check_sums(totals_of(queue, cells), totals_of(sums));
  }
}

// Each work-item has its own number of terms. A term's way says whether it is left out, and which
// accumulator gets it: through a branch, or through a call that lanes with both choices share.
constexpr std::string_view diverging_text = R"(
  DEVICE void pass_on(Sums sums, u32 cell, Real value) { accumulate(sums, cell, value); }

  KERNEL void diverge(Sums even, Sums odd, GLOBAL const Real* values, GLOBAL const u32* cells,
                      GLOBAL const u8* ways, GLOBAL const u32* starts, u64 width, u64 height) {
    if (global_id(0) >= width || global_id(1) >= height) return;
    const u64 item = global_id(1) * width + global_id(0);
    for (u32 i = starts[item]; i < starts[item + 1]; ++i) {
      if (ways[i] == 0) continue;
      if (ways[i] == 1) {
        accumulate(odd, cells[i], values[i]);
      } else {
        pass_on(ways[i] % 2 == 0 ? even : odd, cells[i], values[i]);
      }
    }
  })";

template <class T>
void check_diverging(std::initializer_list<std::array<std::size_t, 2>> groups,
                     const std::string& more_text = "") {
  bf::Queue queue{device()};
  Generator generator{3};
  using Sums = bf::Accumulator<T>;
  const auto diverge =
      accumulating_program<T>(more_text + std::string{diverging_text})
          .template kernel<Sums, Sums, bf::Span<const T>, bf::Span<const u32>, bf::Span<const u8>,
                           bf::Span<const u32>, u64, u64>("diverge");
  constexpr std::size_t width = 53;
  constexpr std::size_t cell_count = 6;
  const std::size_t height = std::clamp<std::size_t>(max_size() / (8 * width), 1, 23);
  for (const auto [x, y] : groups) {
    // The second accumulator has either the layout of the first, or another.
    for (const bf::AccumulatorOptions options :
         {bf::AccumulatorOptions{}, {.largest = 4096, .resolution = 0x1p-20}}) {
      INFO("groups of ", x, " by ", y);
      std::vector<u32> starts{0};
      while (starts.size() <= width * height) starts.push_back(starts.back() + generator.below(9));
      const Terms<T> terms =
          random_terms<T>(generator, Mix::ordinary,
                          random_cells(generator, Sharing::in_runs, starts.back(), cell_count));
      std::vector<u8> ways;
      std::array<Terms<T>, 2> taken;
      for (std::size_t i = 0; i < terms.size(); ++i) {
        ways.push_back(static_cast<u8>(generator.below(6)));
        if (ways[i] != 0) taken.at(ways[i] % 2).add(terms.cells[i], terms.values[i]);
      }

      Sums even{queue, cell_count};
      Sums odd{queue, cell_count, options};
      const bf::Range range{width, height};
      diverge(queue, x * y <= device().info().max_group_size ? range.in_groups_of(x, y) : range,
              even, odd, bf::to_device(queue, terms.values), bf::to_device(queue, terms.cells),
              bf::to_device(queue, ways), bf::to_device(queue, starts), width, height);
      const std::vector<T> zeros(cell_count);
      // The digest takes only what every device runs.
      const auto check = more_text.empty() ? check_sums<T> : check_bits<T>;
      check(totals_of(queue, even), sums_of(taken[0], zeros));
      check(totals_of(queue, odd), sums_of(taken[1], zeros, options.resolution));
    }
  }
}

TEST_CASE("accumulate may be called in divergent code and in groups of any shape") {
  check_diverging<f32>({{50, 1}, {5, 9}, {16, 8}});
}

// There the calls share one copy of the function.
TEST_CASE_TEMPLATE("[subgroups] accumulate may diverge in a program that unrolls a loop", T, f32,
                   f64) {
  check_diverging<T>({{50, 1}, {16, 8}},
                     "DEVICE void idle(void) { UNROLL for (u32 i = 0; i < 2; ++i) {} }\n");
}

TEST_CASE("accumulate of f64 may be called in divergent code") { check_diverging<f64>({{5, 9}}); }

TEST_CASE_TEMPLATE("an accumulator keeps its terms over launches, queues and reads", T, f32, f64) {
  bf::Queue queue{device()};
  bf::Queue other{device()};
  Generator generator{4};
  const std::vector<T> zeros(37);
  bf::Accumulator<T> sums{queue, zeros.size()};
  check_bits(totals_of(queue, sums), zeros);
  for (const Mix mix : {Mix::spoiled, Mix::any_finite, Mix::one_sign, Mix::cancelling}) {
    const Terms<T> terms = some_terms<T>(generator, mix, Sharing::scattered, zeros.size());
    const std::size_t third = terms.size() / 3;
    spread(queue, sums, terms.part(0, third));
    check_sums(totals_of(queue, sums), sums_of(terms.part(0, third), zeros));

    // The two queues add at the same time.
    spread(other, sums, terms.part(third, 2 * third));
    spread(queue, sums, terms.part(2 * third, terms.size()));
    queue.wait_for(other.record());
    check_sums(totals_of(queue, sums), sums_of(terms, zeros));
    check_bits(totals_of(other, sums), sums_of(terms, zeros));

    sums.clear(queue);
    check_bits(totals_of(queue, sums), zeros);
  }
}

TEST_CASE_TEMPLATE("a new accumulator is zero in memory that has been used", T, f32, f64) {
  bf::Queue queue{device()};
  const std::size_t bytes = bf::Accumulator<T>{queue, 37}.memory_bytes();
  {
    bf::Buffer<u8> used{queue, bytes};
    bf::fill(queue, used, 0xa5);
  }
  const std::vector<KnownSum<T>> sums = part_of(known_sums<T>(), 0, 37);
  check_bits(accumulated(queue, in_own_cells(sums), sums.size()), totals_of(sums));
}

TEST_CASE_TEMPLATE("[large] no word of an accumulator overflows unseen", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{5};
  const Terms<T> terms = terms_that_carry<T>(sizeof(T) == 4 ? 600 : 4200);
  const std::vector<T> wanted = sums_of(terms, std::vector<T>(128));
  check_sums(accumulated(queue, terms, wanted.size()), wanted);
  check_bits(accumulated(queue, shuffled(generator, terms), wanted.size()), wanted);

  constexpr T most = std::numeric_limits<T>::max();
  constexpr u32 times = 1U << 22U;
  bf::Accumulator<T> sums{queue, 3};
  spread_millions<T>(queue, sums, {most, -most}, {0, 2}, times);
  check_sums(totals_of(queue, sums), {INFINITY, 0, -INFINITY});
  spread_millions<T>(queue, sums, {-most, most}, {0, 2}, times - 1);
  check_sums(totals_of(queue, sums), {most, 0, -most});
  spread<T>(queue, sums, {-most, 1, most}, {0, 0, 2});
  check_sums(totals_of(queue, sums), {1, 0, 0});

  spread_millions<T>(queue, sums, {most}, {1}, times);
  sums.clear(queue);
  spread<T>(queue, sums, {most}, {1});
  check_sums(totals_of(queue, sums), {0, most, 0});
}

TEST_CASE_TEMPLATE("[slow] an accumulator takes 2^26 terms in one cell", T, f32, f64) {
  bf::Queue queue{device()};
  bf::Accumulator<T> sums{queue, 1};
  const T term = just_below<T>(1);
  spread(queue, sums, std::vector(1U << 16U, term), std::vector<i64>(1U << 16U), 1U << 10U);
  check_sums(totals_of(queue, sums), {term * T{0x1p26}});
  spread<T>(queue, sums, {-term * T{0x1p26}}, {0});
  check_sums(totals_of(queue, sums), {0});
}

TEST_CASE("[huge] an accumulator passes 2^32 bytes in each plane") {
  bf::Queue queue{device()};
  {
    constexpr i64 size = (i64{1} << 29U) + 3;
    bf::Accumulator<f32> sums{queue, size, {.largest = 8, .resolution = 1}};
    spread<f32>(queue, sums, {1, 2, 3, INFINITY}, {0, size - 1, size - 1, size - 2});
    bf::Buffer<f32> totals{queue, sums.size()};
    sums.read(queue, totals);
    check_bits(bf::to_host(queue, totals.subspan(0, 3)), {1, 0, 0});
    check_bits(bf::to_host(queue, totals.subspan(totals.size() - 3)), {0, INFINITY, 5});
  }
  device().release_cached_memory();
}

TEST_CASE_TEMPLATE("a cell outside an accumulator raises a fault that names it", T, f32, f64) {
  bf::Queue queue{device()};
  const std::string cause = "spread: accumulate: the accumulator has no such cell";
  constexpr i64 last_index = (i64{1} << 40U) - 1;
  for (const i64 wrong : {i64{3}, i64{1000}, (i64{1} << 32U) + 1, i64{-1}}) {
    for (const T term : {T{1}, T{0}, std::numeric_limits<T>::quiet_NaN()}) {
      bf::Accumulator<T> sums{queue, 3};
      CHECK_FAULT(queue, cause, wrong & last_index,
                  spread<T>(queue, sums, {1, term, term, 2, 4}, {1, wrong, wrong, 1, 2}));
      check_sums(totals_of(queue, sums), {0, 3, 4});
    }
  }
  bf::Accumulator<T> none;
  CHECK_FAULT(queue, cause, 0, spread<T>(queue, none, {1}, {0}));
  bf::Accumulator<T> empty{queue, 0};
  CHECK_FAULT(queue, cause, 0, spread<T>(queue, empty, {1}, {0}));
}

TEST_CASE("an accumulator may be empty and leaves an empty one when it moves") {
  bf::Queue queue{device()};
  bf::Accumulator<f32> first{queue, 2};
  spread<f32>(queue, first, {5}, {1});
  bf::Accumulator<f32> second{std::move(first)};
  bf::Accumulator<f32> third{queue, 7};
  third = std::move(second);
  check_bits(totals_of(queue, third), {0, 5});

  bf::Accumulator<f32> empty{queue, 0};
  // NOLINTNEXTLINE(bugprone-use-after-move)
  for (bf::Accumulator<f32>* sums : {&first, &second, &empty}) {
    CHECK_EQ(sums->size(), 0);
    CHECK_EQ(sums->memory_bytes(), 0);
    sums->clear(queue);
    CHECK(totals_of(queue, *sums).empty());
  }
}

TEST_CASE("an accumulator refuses a wrong number of totals and an impossible size") {
  bf::Queue queue{device()};
  const bf::Accumulator<f32> sums{queue, 3};
  bf::Buffer<f32> totals = bf::to_device(queue, std::vector<f32>{1, 2, 3, 4});
  CHECK_REFUSED(bf::InvalidArgument, "holds 4 elements", sums.read(queue, totals));
  CHECK_REFUSED(bf::InvalidArgument, "holds 2 elements", sums.read(queue, totals.subspan(2)));
  check_bits(bf::to_host(queue, totals), {1, 2, 3, 4});

  constexpr std::size_t limit = std::size_t{1} << 40U;
  CHECK_REFUSED(bf::OutOfMemory, "Accumulator", bf::Accumulator<f32>{queue, limit - 1});
  for (const std::size_t size : {limit, ~std::size_t{0}})
    CHECK_REFUSED(bf::InvalidArgument, "Accumulator", bf::Accumulator<f32>{queue, size});
}

TEST_CASE("a kernel's accumulator must be declared with its own type") {
  const bf::Program program = accumulating_program<f32>(spreading_text);
  using Values = bf::Span<const f32>;
  using Cells = bf::Span<const i64>;
  CHECK_REFUSED(bf::Error, "AccumulatorF32",
                program.kernel<bf::Accumulator<f64>, Values, Cells, u64, u32>("spread"));
  CHECK_REFUSED(bf::Error, "AccumulatorF32",
                program.kernel<bf::Span<f32>, Values, Cells, u64, u32>("spread"));
}

TEST_CASE("without the include a user's function may be named accumulate") {
  CHECK_EQ(result_of(bf::Program{device(), R"(
    typedef struct { i32 total; } AccumulatorF32;
    DEVICE i32 accumulate(AccumulatorF32 sum, i32 term) { return sum.total + term; }
    KERNEL void set(GLOBAL i32* out) {
      const AccumulatorF32 sum = {40};
      out[0] = accumulate(sum, 2);
    })"}),
           42);
}

TEST_CASE("with the include a user's function named accumulate is the user's") {
  CHECK_EQ(result_of(accumulating_program<f32>(R"(
    DEVICE i32 accumulate(i32 total, i32 term) { return total + term; }
    KERNEL void set(GLOBAL i32* out) { out[0] = accumulate(40, 2); })")),
           42);
}

TEST_CASE_TEMPLATE("[random] an accumulator agrees with wide integers", T, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t count = generator.size(100'000);
    const std::size_t cell_count = std::max<std::size_t>(1, generator.size(10'000));
    const Sharing sharing = sharings.at(generator.below(sharings.size()));
    const Mix mix = mixes.at(generator.below(mixes.size()));
    const Terms<T> terms =
        random_terms<T>(generator, mix, random_cells(generator, sharing, count, cell_count));
    check_sums(accumulated(queue, terms, cell_count), sums_of(terms, std::vector<T>(cell_count)));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
