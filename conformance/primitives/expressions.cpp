#include <complex>

#include "affine.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/expressions");

template <class T>
std::vector<T> values_of(bf::Queue& queue, const bf::Expression& expression, std::size_t size) {
  Fenced<T> output{queue, std::vector<T>(size), 1};
  bf::transform(queue, expression, output);
  return output.read();
}

TEST_CASE_TEMPLATE("an expression rounds each step and may overwrite its operand", T, f32, f64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 255, 257, 1024, 1025, 70'001})) {
    const std::vector<T> x = random_values<T>(size, 1);
    const std::vector<T> y = random_values<T>(size, 2);
    const T a = T{1} / 3;
    Fenced<T> on_device{queue, y, size % 32};
    const bf::Buffer<T> b = bf::to_device(queue, std::vector<T>{7});
    bf::transform(
        queue,
        {"a * x + y / b",
         {{"a", a}, {"x", bf::to_device(queue, x)}, {"y", on_device}, {"b", bf::scalar(b)}}},
        on_device);
    check_result(on_device.read(),
                 tabulated(size, [&](std::size_t i) { return (a * x[i]) + (y[i] / 7); }));
  }
}

TEST_CASE("other numbers and spans for the same text compile nothing") {
  bf::Queue queue{device()};
  const auto scaled = [&](i32 by) {
    return values_of<i32>(queue, {"index * by", {{"by", by}}}, 3);
  };
  check_bits(scaled(2), {0, 2, 4});
  const std::size_t built = programs_built();
  check_bits(scaled(-3), {0, -3, -6});
  CHECK_EQ(programs_built(), built);
  check_bits(values_of<i32>(queue, {"index * by", {{"by", 1.5F}}}, 3), {0, 1, 3});
}

TEST_CASE("comparisons give 0 or 1 and floats saturate on their way to integers") {
  bf::Queue queue{device()};
  const bf::Buffer<f32> x = bf::to_device(queue, std::vector{-1.5F, 2.9F, 3e9F, std::nanf("")});
  check_result(values_of<u8>(queue, {"x > 2.5e+0f && (i32)index != 2", {{"x", x}}}, 4),
               {0, 1, 0, 0});
  check_result(values_of<i32>(queue, x, 4), {-1, 2, std::numeric_limits<i32>::max(), 0});
}

TEST_CASE("operands may be structs and vectors and have any name") {
  bf::Queue queue{device()};
  const bf::Buffer<bf::f32x4> points =
      bf::to_device(queue, std::vector<bf::f32x4>{{1, 2, 3, 4}, {5, 6, 7, 8}});
  const bf::Expression text{"then(affine(global.x, global.y), half) /* ; */",
                            {{"global", points}, {"half", Affine{0.5F, 1}}, {"x", bf::f32x4{}}},
                            affine_source};
  check_result(values_of<Affine>(queue, text, 2), {{0.5F, 2}, {2.5F, 4}});
}

TEST_CASE("the reproducible and complex functions need no include") {
  bf::Queue queue{device()};
  check_result(values_of<f32>(queue, "strict_exp(0.f) + squared_modulus(-(f32)index)", 3),
               {1, 2, 5});
}

TEST_CASE("definitions need no include either and may guard the dialect's macros") {
  bf::Queue queue{device()};
  const bf::Source shared{"shared.h", R"(
    #ifndef DEVICE
    #define DEVICE inline
    #endif
    DEVICE f32 one(f32 x) { return strict_exp(x) * real_part(make_c32(1.0f, x)); })"};
  const bf::Buffer<f32> zeros = bf::to_device(queue, std::vector{0.0F, 0.0F});
  CHECK_EQ(bf::transform_reduce<f32>(queue, {"strict_exp(x) + one(x)", {{"x", zeros}}, shared}), 4);
}

TEST_CASE_TEMPLATE("complex operands take the arithmetic operators", T, f32, f64) {
  using Complex = std::complex<T>;
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 3000);
  const std::vector<T> parts = random_values<T>(size + 1);
  const auto z = tabulated(size, [&](std::size_t i) { return Complex{parts[i], parts[i + 1]}; });
  const Complex a{T{1} / 3, -2};
  const auto wanted = tabulated(size, [&](std::size_t i) {
    const T re = (a.real() * z[i].real()) - (a.imag() * z[i].imag());
    const T im = (a.real() * z[i].imag()) + (a.imag() * z[i].real());
    return Complex{(re - (z[i].real() / 7 * parts[i])) + 1, im - (-z[i].imag() / 7 * parts[i])};
  });
  const bf::Expression text{"a * z - conjugate(z) / 7 * r + 1",
                            {{"a", a},
                             {"z", bf::to_device(queue, z)},
                             {"r", bf::to_device(queue, part_of(parts, 0, size))}}};
  check_result(values_of<Complex>(queue, text, size), wanted);
}

TEST_CASE("complex numbers compare and convert and mix with f64") {
  using Single = std::complex<f32>;
  using Double = std::complex<f64>;
  bf::Queue queue{device()};
  const bf::Buffer<Single> z = bf::to_device(queue, std::vector<Single>{{3, 4}, {2, 0}, {0, 1}});
  const std::vector<bf::Operand> operands{{"z", z}, {"w", Double{0, 1}}, {"tiny", 0x1p-40}};
  check_result(
      values_of<i32>(
          queue, {"(z == 2) + 2 * (z != w) + 10 * (i32)abs(z) + 7 / 2 * 100 + -z.im", operands}, 3),
      {348, 323, 309});
  check_result(values_of<Double>(queue, {"index == 1 ? (c64)-z.re : tiny - z / w", operands}, 3),
               {{0x1p-40 - 4, 3}, {-2, 0}, {0x1p-40 - 1, 0}});
  check_result(values_of<Single>(queue, {"index + tiny", operands}, 3),
               {{0x1p-40F, 0}, {1, 0}, {2, 0}});
}

TEST_CASE("iota counts from any start by any step") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 5000);
  Fenced<u32> numbers{queue, std::vector<u32>(size), 3};
  bf::iota(queue, numbers);
  check_result(numbers.read(), indices(size));
  Fenced<i8> bytes{queue, std::vector<i8>(size), 1};
  bf::iota(queue, bytes, 5, -3);
  check_result(bytes.read(),
               tabulated(size, [](std::size_t i) { return static_cast<i8>(5 - (3 * i)); }));
  Fenced<f32> reals{queue, std::vector<f32>(size)};
  bf::iota(queue, reals, 1, 0.1F);
  check_result(reals.read(),
               tabulated(size, [](std::size_t i) { return 1 + (static_cast<f32>(i) * 0.1F); }));
}

TEST_CASE("an expression keeps its spans alive") {
  bf::Queue queue{device()};
  const bf::Expression kept{bf::to_device(queue, std::vector{1.0F, 2.0F})};
  const bf::Buffer<f32> next = bf::to_device(queue, std::vector{8.0F, 9.0F});
  check_bits(values_of<i32>(queue, kept, 2), {1, 2});
}

TEST_CASE("text that is not one expression is refused and nothing changes") {
  bf::Queue queue{device()};
  bf::Buffer<i32> x = bf::to_device(queue, std::vector{1, 2, 3});
  const auto apply = [&](const std::string& text, const std::string& name = "x") {
    bf::transform(queue, {text, {{name, x}}}, x);
  };
  CHECK_REFUSED(bf::InvalidArgument, "transform: the expression \" \" is empty", apply(" "));
  CHECK_REFUSED(bf::InvalidArgument, "has a `)` that closes nothing", apply("x) + (x"));
  CHECK_REFUSED(bf::InvalidArgument, "holds `=`", apply("x = 1"));
  CHECK_REFUSED(bf::InvalidArgument, "leaves a comment open", apply("x /* more"));
  CHECK_REFUSED(bf::InvalidArgument, "cannot be named \"x, y\"", apply("1", "x, y"));
  CHECK_REFUSED(bf::InvalidArgument, "cannot be named \"index\"", apply("index", "index"));
  CHECK_REFUSED(bf::InvalidArgument, "two operands are named \"x\"",
                bf::transform(queue, {"x", {{"x", x}, {"x", 1}}}, x));
  check_bits(bf::to_host(queue, x), {1, 2, 3});
}

TEST_CASE("a build error names the call and the user's own text") {
  bf::Queue queue{device()};
  bf::Buffer<i32> x{queue, 3};
  const std::string unknown =
      message_of<bf::BuildError>([&] { bf::transform(queue, "missing + 1", x); });
  CHECK_MESSAGE(unknown.starts_with("transform: "), unknown);
  CHECK_MESSAGE(contains(unknown, "expression: missing + 1"), unknown);
  const std::string in_file = message_of<bf::BuildError>(
      [&] { bf::transform(queue, {"1", {}, {"mine.kernel", "\n\nnonsense here;"}}, x); });
  CHECK_MESSAGE((contains(in_file, "mine.kernel:3") || contains(in_file, "mine.kernel(3)")),
                in_file);
}

TEST_CASE("transform refuses wrong sizes and overlaps") {
  bf::Queue queue{device()};
  bf::Buffer<i32> x{queue, 6};
  const bf::Span<i32> low = x.subspan(0, 3);
  CHECK_REFUSED(bf::InvalidArgument, "transform: y holds 6 elements, but x has 3",
                bf::transform(queue, {"x + y", {{"x", low}, {"y", x}}}, low));
  CHECK_REFUSED(bf::InvalidArgument, "x and the output overlap in part",
                bf::transform(queue, {"x", {{"x", low}}}, x.subspan(1, 3)));
  CHECK_REFUSED(bf::InvalidArgument, "s and the output overlap",
                bf::transform(queue, {"s", {{"s", bf::scalar(x.subspan(0, 1))}}}, low));
  CHECK_REFUSED(bf::InvalidArgument, "s holds 3 elements, but must hold exactly 1",
                bf::transform(queue, {"s", {{"s", bf::scalar(x.subspan(3))}}}, low));
  CHECK_REFUSED(bf::InvalidArgument, "has 25 operands, but may have 24",
                bf::transform(queue, {"1", std::vector<bf::Operand>(25, {"x", 1})}, low));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
