#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/scan");

struct Placement {
  std::size_t input = 0;
  std::optional<std::size_t> output = 0;  // none: in place
};

// Both scans, each with and without the total.
template <class T>
void check_scans(bf::Queue& queue, const std::vector<T>& values,
                 const bf::host::ScanOptions<T>& wish = {}, Placement offsets = {}) {
  bf::ScanOptions<T> options{wish.op, wish.initial};
  INFO(values.size(), " elements, operator ", static_cast<int>(wish.op), ", offset ",
       offsets.input);
  const std::vector<T> wanted = prefixes(values, wish.op, options.initial);
  for (const bool inclusive : {true, false}) {
    CAPTURE(inclusive);
    Fenced<T> input{queue, values, offsets.input};
    Fenced<T> output{queue, std::vector<T>(values.size(), T{77}), offsets.output.value_or(0)};
    Fenced<T>& target = offsets.output ? output : input;
    Fenced<T> total{queue, {T{77}}, 1};
    const bool with_total = inclusive == (values.size() % 2 == 0);
    options.total = with_total ? std::optional{total.span()} : std::nullopt;
    if (inclusive) {
      bf::inclusive_scan(queue, input, target, options);
    } else {
      bf::exclusive_scan(queue, input, target, options);
    }
    check_result(target.read(), inclusive ? inclusive_part(wanted) : exclusive_part(wanted));
    if (offsets.output) check_bits(input.read(), values);
    if (with_total) check_result(total.read(), {wanted.back()});
  }
}

template <class T>
std::vector<T> inclusive(bf::Queue& queue, const std::vector<T>& values,
                         const bf::ScanOptions<T>& options = {}) {
  bf::Buffer<T> data = bf::to_device(queue, values);
  bf::inclusive_scan(queue, data, data, options);
  return bf::to_host(queue, data);
}

TEST_CASE_TEMPLATE("sums scan in the documented order at every size", T, i32, u32, i64, u64, f32,
                   f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : scan_sizes()) check_scans(queue, random_values<T>(size, size));
}

TEST_CASE_TEMPLATE("minima and maxima scan", T, i32, u32, i64, u64, f32, f64) {
  bf::Queue queue{device()};
  for (const bf::Op op : {bf::Op::min, bf::Op::max}) {
    for (const std::size_t size : sizes({1, 33, 2049, 200'001})) {
      // Nearly sorted towards the extreme, so that the result keeps changing to the end.
      std::vector<T> values = random_values<T>(size, size);
      std::ranges::sort(values);
      if (op == bf::Op::min) std::ranges::reverse(values);
      for (std::size_t i = 0; i + 7 < size; i += 11) std::swap(values[i], values[i + 7]);
      check_scans(queue, values, {.op = op});
      check_scans(queue, values, {.op = op, .initial = values[size / 2]});
    }
  }
}

TEST_CASE_TEMPLATE("an initial value enters a scan once and from the left", T, i32, u64, f32, f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1, 2, 1024, 4096, 4099, 300'000})) {
    check_scans(queue, random_values<T>(size), {.initial = T{12345}});
  }
}

TEST_CASE_TEMPLATE("scans work at any offset and in place", T, u32, f32, u64, f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({7, 2500, 140'000})) {
    for (const Placement offsets : {Placement{1, 0}, {0, 3}, {31, 1}, {0, {}}, {3, {}}}) {
      check_scans(queue, random_values<T>(size), {}, offsets);
    }
  }
}

TEST_CASE_TEMPLATE("[large] scans keep their order across every level of tiles", T, u32, f32, f64) {
  bf::Queue queue{device()};
  constexpr std::size_t sixteen_mebibytes = (std::size_t{16} << 20U) / sizeof(T);
  check_scans(queue, random_values<T>(sixteen_mebibytes - 1));
  check_scans(queue, random_values<T>(sixteen_mebibytes), {.initial = T{3}}, {1, {}});
  check_scans(queue, random_values<T>((4 * sixteen_mebibytes) + 70'001), {}, {0, {}});
}

TEST_CASE("a scan of nothing writes only the total") {
  bf::Queue queue{device()};
  bf::Buffer<f32> none;
  bf::Buffer<f32> total = bf::to_device(queue, std::vector{9.0F});
  bf::inclusive_scan(queue, none, none);
  bf::exclusive_scan(queue, none, none, {.total = total});
  check_result(bf::to_host(queue, total), {0.0F});
  bf::inclusive_scan(queue, none, none, {.initial = 2.5F, .total = total});
  check_result(bf::to_host(queue, total), {2.5F});
}

TEST_CASE("an exclusive scan in place gives the total of the input") {
  bf::Queue queue{device()};
  bf::Buffer<i32> data = bf::to_device(queue, std::vector{2, 7, 1, 8});
  bf::Buffer<i32> total{queue, 1};
  bf::exclusive_scan(queue, data, data, {.total = total});
  check_result(bf::to_host(queue, data), {0, 2, 9, 10});
  check_result(bf::to_host(queue, total), {18});
}

TEST_CASE("an initial value written 0 does not narrow a 64-bit scan") {
  bf::Queue queue{device()};
  constexpr i64 big = i64{1} << 40;
  bf::Buffer<i64> data = bf::to_device(queue, std::vector<i64>{big, 1, 0});
  bf::exclusive_scan(queue, data, data, {.initial = 0});
  check_result(bf::to_host(queue, data), {0, big, big + 1});
}

TEST_CASE("a float scan adds aligned blocks from the left") {
  // 2^24 + 1 rounds to 2^24, so each result shows which ones were added to one another first.
  bf::Queue queue{device()};
  constexpr f32 big = 0x1p24F;
  check_result(inclusive(queue, std::vector{big, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F}),
               {big, big, big, big + 2, big + 4, big + 4, big + 4, big + 6});
}

TEST_CASE_TEMPLATE("zeros and infinities and NaNs scan as documented", T, f32, f64) {
  bf::Queue queue{device()};
  constexpr T inf = std::numeric_limits<T>::infinity();
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  constexpr T zero = 0;
  check_result(inclusive(queue, std::vector{-zero, -zero, zero}), {-zero, -zero, zero});
  check_result(inclusive(queue, std::vector<T>{1, inf, -inf, 1}), {1, inf, nan, nan});
  check_result(inclusive(queue, std::vector{nan, inf, zero, -zero, nan}, {.op = bf::Op::min}),
               {nan, inf, zero, zero, zero});
  check_result(inclusive(queue, std::vector{-inf, -zero, zero, -nan, inf}, {.op = bf::Op::max}),
               {-inf, -zero, -zero, nan, nan});

  // The first of the zeros wins at every level of every tree.
  for (const std::size_t size : sizes({2100, 70'000})) {
    std::vector<T> zeros(size, zero);
    zeros.front() = -zero;
    check_scans(queue, zeros, {.op = bf::Op::min});
    check_scans(queue, zeros, {.op = bf::Op::max});
    check_scans(queue, std::vector<T>(size, -zero));
  }
}

TEST_CASE("[strict] a scan keeps denormals") {
  bf::Queue queue{device()};
  constexpr f32 tiny = std::numeric_limits<f32>::denorm_min();
  check_result(inclusive(queue, std::vector{tiny, tiny, tiny}), {tiny, 2 * tiny, 3 * tiny});
}

TEST_CASE_TEMPLATE("float scans stay within the documented error bound", T, f32, f64) {
  bf::Queue queue{device()};
  const std::vector<T> values = random_values<T>(std::min<std::size_t>(max_size(), 500'000));
  const std::vector<T> sums = inclusive(queue, values);
  // Compensated, so that the reference's own error stays far below the bound.
  long double exact = 0;
  long double lost = 0;
  long double magnitude = 0;
  std::size_t outside = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const long double term = values[i] - lost;
    const long double next = exact + term;
    lost = (next - exact) - term;
    exact = next;
    magnitude += std::abs(values[i]);
    const auto depth = static_cast<long double>(std::bit_width(i + 1)) - 1 + std::popcount(i + 1);
    const long double bound = depth * std::numeric_limits<T>::epsilon() / 2 * magnitude;
    if (!(std::abs(sums[i] - exact) <= bound)) ++outside;
  }
  CHECK_EQ(outside, 0);
}

TEST_CASE("[large] a float scan gives the same bits 100 times and at another offset") {
  bf::Queue queue{device()};
  const std::vector<f32> values = random_values<f32>(std::size_t{1} << 24U);
  const std::vector<f32> wanted = inclusive_part(prefixes(values));
  const bf::Buffer<f32> reference = bf::to_device(queue, wanted);
  const auto compare =
      bf::Program{device(), R"(
    KERNEL void compare(GLOBAL const f32* a, GLOBAL const f32* b, GLOBAL u32* differences) {
      if (bits_of(a[global_id(0)]) != bits_of(b[global_id(0)])) atomic_add(differences, 1U);
    })"}
          .kernel<bf::Span<const f32>, bf::Span<const f32>, bf::Span<u32>>("compare");

  Fenced<f32> aligned{queue, values};
  Fenced<f32> shifted{queue, values, 3};
  bf::Buffer<f32> sums{queue, values.size()};
  bf::Buffer<u32> differences = bf::to_device(queue, std::vector<u32>{0});
  for (int run = 0; run < 100; ++run) {
    bf::fill(queue, sums, 0.0F);
    bf::inclusive_scan(queue, run % 10 == 0 ? shifted : aligned, sums);
    check_bits(std::vector{bf::reduce(queue, run % 10 == 0 ? shifted : aligned)}, {wanted.back()});
    compare(queue, values.size(), sums, reference, differences);
  }
  check_result(bf::to_host(queue, differences), {0});
  check_result(bf::to_host(queue, sums), wanted);
}

TEST_CASE("[large] 70000 scans on one queue stay right") {
  // More than a queue runs before it clears the words through which groups talk.
  bf::Queue queue{device()};
  const std::vector<u32> values = random_values<u32>(4100);
  const bf::Buffer<u32> input = bf::to_device(queue, values);
  bf::Buffer<u32> output{queue, values.size()};
  bf::Buffer<u32> totals{queue, 70'000};
  std::vector<u32> wanted;
  const u32 sum = std::accumulate(values.begin(), values.end(), 0U);
  for (u32 run = 0; run < totals.size(); ++run) {
    bf::exclusive_scan(queue, input, output, {.initial = run, .total = totals.subspan(run, 1)});
    wanted.push_back(sum + run);
    if (run % 1000 == 0) queue.finish();
  }
  check_result(bf::to_host(queue, totals), wanted);
}

TEST_CASE("[huge] a scan and a reduction pass 2^32 elements") {
  bf::Queue queue{device()};
  constexpr std::size_t size = (std::size_t{1} << 32U) + 5;
  bf::Buffer<u32> data{queue, size};
  bf::fill(queue, data, 3U);
  bf::fill(queue, data.subspan(size - 4, 1), 1000U);
  CHECK_EQ(bf::reduce(queue, data), 1012);
  CHECK_EQ(bf::reduce(queue, data, {.op = bf::Op::max}), 1000);
  bf::inclusive_scan(queue, data, data);
  check_bits(bf::to_host(queue, data.subspan(size - 6)), {0, 3, 1003, 1006, 1009, 1012});
  check_bits(bf::to_host(queue, data.subspan(1U << 31U, 1)), {(1U << 31U) + 3});
}

TEST_CASE("a scan refuses wrong sizes and overlaps and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<i32> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  bf::Buffer<i32> data = bf::to_device(queue, values);
  bf::Buffer<i32> pair{queue, 2};
  CHECK_REFUSED(bf::InvalidArgument,
                "inclusive_scan: the output holds 4 elements, but the input has 5",
                bf::inclusive_scan(queue, data.subspan(0, 5), data.subspan(5, 4)));
  CHECK_REFUSED(bf::InvalidArgument, "exclusive_scan: the input and the output overlap in part",
                bf::exclusive_scan(queue, data.subspan(0, 5), data.subspan(4, 5)));
  CHECK_REFUSED(bf::InvalidArgument, "the total holds 2 elements",
                bf::exclusive_scan(queue, data, data, {.total = pair}));
  CHECK_REFUSED(bf::InvalidArgument, "the total holds 0 elements",
                bf::exclusive_scan(queue, data, data, {.total = bf::Span<i32>{}}));
  CHECK_REFUSED(bf::InvalidArgument, "the output and the total overlap",
                bf::exclusive_scan(queue, pair, data.subspan(0, 2), {.total = data.subspan(1, 1)}));
  check_bits(bf::to_host(queue, data), values);
}

TEST_CASE_TEMPLATE("[random] scans follow the documented order", T, i32, u64, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(300'000);
    const std::vector<T> values = random_values<T>(size, generator.bits());
    const bf::host::ScanOptions<T> options{generator.op(), generator.maybe(T{3})};
    check_scans(queue, values, options, {generator.offset(), generator.maybe(generator.offset())});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
