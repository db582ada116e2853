#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/reduce");

template <class T>
void check_reduce(bf::Queue& queue, const std::vector<T>& values,
                  const bf::host::ReduceOptions<T>& wish = {}, std::size_t offset = 0) {
  const bf::ReduceOptions<T> options{wish.op, wish.initial};
  INFO(values.size(), " elements, operator ", static_cast<int>(wish.op), ", offset ", offset);
  Fenced<T> input{queue, values, offset};
  Fenced<T> result{queue, {T{77}}, 3};
  const T wanted = prefixes(values, wish.op, options.initial).back();
  bf::reduce(queue, input, result, options);
  check_result(result.read(), {wanted});
  check_result<T>({bf::reduce(queue, input, options)}, {wanted});
  check_bits(input.read(), values);
}

TEST_CASE_TEMPLATE("a sum has the bits of the last inclusive element", T, i32, u32, i64, u64, f32,
                   f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : scan_sizes()) {
    check_reduce(queue, random_values<T>(size, size));
    check_reduce(queue, random_values<T>(size, size), {.initial = T{5}}, size % 2 == 0 ? 1 : 31);
  }
}

TEST_CASE_TEMPLATE("a minimum or maximum is found wherever it lies", T, i32, u32, i64, u64, f32,
                   f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1, 2100, 150'001})) {
    for (const std::size_t place : {std::size_t{0}, size / 2, size - 1}) {
      std::vector<T> values = random_values<T>(size, place);
      std::swap(values[place], *std::ranges::min_element(values));
      check_reduce(queue, values, {.op = bf::Op::min}, 3);
      std::swap(values[place], *std::ranges::max_element(values));
      check_reduce(queue, values, {.op = bf::Op::max});
    }
  }
}

TEST_CASE_TEMPLATE("[large] sums keep their order across every level of tiles", T, u32, f32, f64) {
  bf::Queue queue{device()};
  constexpr std::size_t sixteen_mebibytes = (std::size_t{16} << 20U) / sizeof(T);
  check_reduce(queue, random_values<T>(sixteen_mebibytes - 1));
  check_reduce(queue, random_values<T>((7 * sixteen_mebibytes / 2) + 300'001));
  check_reduce(queue, random_values<T>(4 * sixteen_mebibytes));
  check_reduce(queue, random_values<T>((4 * sixteen_mebibytes) + 70'001), {.initial = T{3}}, 1);
}

TEST_CASE_TEMPLATE("reducing nothing gives the initial value", T, i32, u64, f32) {
  bf::Queue queue{device()};
  for (const bf::Op op : {bf::Op::sum, bf::Op::min, bf::Op::max}) {
    check_reduce<T>(queue, {}, {.op = op});
    check_reduce<T>(queue, {}, {.op = op, .initial = T{42}});
  }
}

TEST_CASE("no hidden starting value shows in a minimum or maximum") {
  bf::Queue queue{device()};
  constexpr f32 inf = std::numeric_limits<f32>::infinity();
  const auto extreme = [&](bf::Op op, const auto& values) {
    return bf::reduce(queue, bf::to_device(queue, values), {.op = op});
  };
  CHECK_EQ(extreme(bf::Op::min, std::vector{inf, inf}), inf);
  CHECK_EQ(extreme(bf::Op::max, std::vector{-inf, -inf}), -inf);
  CHECK_EQ(extreme(bf::Op::max, std::vector{-3.0F, -2.0F}), -2.0F);
  CHECK_EQ(extreme(bf::Op::max, std::vector{-3, -2}), -2);
  CHECK(std::isnan(extreme(bf::Op::min, std::vector{std::nanf("")})));
}

TEST_CASE("reduce refuses a result that is not one element of its own") {
  bf::Queue queue{device()};
  bf::Buffer<i32> data = bf::to_device(queue, std::vector{1, 2, 3});
  bf::Buffer<i32> pair{queue, 2};
  CHECK_REFUSED(bf::InvalidArgument, "reduce: the result holds 2 elements",
                bf::reduce(queue, data, pair));
  CHECK_REFUSED(bf::InvalidArgument, "overlap", bf::reduce(queue, data, data.subspan(2, 1)));
}

TEST_CASE_TEMPLATE("[random] reductions follow the documented order", T, i32, u64, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(300'000);
    const std::vector<T> values = random_values<T>(size, generator.bits());
    const bf::host::ReduceOptions<T> options{generator.op(), generator.maybe(T{3})};
    check_reduce(queue, values, options, generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
