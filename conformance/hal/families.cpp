#include <complex>

#include "harness/reference.hpp"

using c32 = std::complex<f32>;
using complex_f64 = std::complex<f64>;
TYPE_TO_STRING(c32);
TYPE_TO_STRING(complex_f64);

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/families");

bf::ProgramFamily axpy_family() {
  // Temporary texts, since a family copies them.
  const std::string step = "typedef struct { u8 tag; Element factor; } Step;";
  const std::string text = R"(
    #include <bifold/complex.kernel>
    #include "step.h"
    KERNEL void axpy(Step step, GLOBAL Element* x, LOCAL_PTR Element* scaled) {
      for (u32 i = 0; i < COUNT; ++i) scaled[i] = multiply(step.factor, x[i]);
      for (u32 i = 0; i < COUNT; ++i) x[i] = add(scaled[COUNT - 1 - i], make_element(step.tag, 1));
    }
    #if BIFOLD_ELEMENT_IS_COMPLEX
    KERNEL void phase(GLOBAL const Element* x, GLOBAL Real* out) { *out = x->im; }
    #endif)";
  return bf::ProgramFamily{{"axpy.k", text},
                           {.defines = {{"COUNT", "2"}}, .includes = {{"step.h", step}}}};
}

template <class T>
struct Step {
  u8 tag;
  T factor;
};

template <class T>
T element(int re, int im) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(re);
  } else {
    return {static_cast<typename T::value_type>(re), static_cast<typename T::value_type>(im)};
  }
}

template <class T>
void check_axpy(const bf::ProgramFamily& family) {
  bf::Queue queue{device()};
  const auto axpy =
      family.program<T>(device()).template kernel<Step<T>, bf::Span<T>, bf::LocalMemory<T>>("axpy");
  const T factor = element<T>(2, -1);
  const std::vector<T> values{element<T>(3, 4), element<T>(-5, 6)};
  bf::Buffer<T> x = bf::to_device(queue, values);
  axpy(queue, bf::Range{1}.in_groups_of(1), {10, factor}, x, {2});
  check_result(bf::to_host(queue, x), {(factor * values[1]) + element<T>(10, 1),
                                       (factor * values[0]) + element<T>(10, 1)});
}

TEST_CASE_TEMPLATE("one text is built for each element type when it is first asked for", T, f32,
                   f64, c32, complex_f64) {
  const std::size_t before = programs_built();
  const bf::ProgramFamily family = axpy_family();
  CHECK_EQ(programs_built(), before);
  check_axpy<T>(family);
  check_axpy<T>(family);
  CHECK_EQ(programs_built(), before + 1);

  const bf::Program program = family.program<T>(device());
  const std::vector<std::string> names = std::floating_point<T>
                                             ? std::vector<std::string>{"axpy"}
                                             : std::vector<std::string>{"axpy", "phase"};
  CHECK(program.kernel_names() == names);
  CHECK_EQ(program.has_kernel("phase"), !std::floating_point<T>);
  CHECK_FALSE(program.has_kernel("bf_describe_axpy"));
}

TEST_CASE("complex parameters and structs are checked") {
  const bf::Program program = axpy_family().program<c32>(device());
  CHECK_REFUSED(bf::InvalidArgument, "takes Span<const c32>, but the C++ signature has Span<f32x2>",
                program.kernel<bf::Span<bf::f32x2>, bf::Span<f32>>("phase"));
  CHECK_REFUSED(bf::InvalidArgument,
                "takes a struct of 12 bytes aligned to 4, but the C++ signature has a struct of 16 "
                "bytes aligned to 8",
                program.kernel<Step<f64>, bf::Span<c32>, bf::LocalMemory<c32>>("axpy"));
}

TEST_CASE("a family's failed build names the type and the options and the device") {
  const bf::ProgramFamily family{{"real.k", R"(
    #include <bifold/complex.kernel>
    KERNEL void twice(GLOBAL Element* x) { *x = *x * TWO; })"},
                                 {.defines = {{"TWO", "2"}}}};
  const std::string log =
      message_of<bf::BuildError>([&] { static_cast<void>(family.program<c32>(device())); });
  CAPTURE(log);
  for (const char* part : {"Element=c32", "TWO=2", "strict", "error"}) CHECK(contains(log, part));
  CHECK(contains(log, device().info().name));
  CHECK(family.program<f32>(device()).has_kernel("twice"));
}

TEST_CASE("a device without doubles refuses only the types that need them") {
  const bf::ProgramFamily family = axpy_family();
  check_axpy<c32>(family);
  if (device().info().fp64) return;
  CHECK_REFUSED(bf::Unsupported, "axpy.k cannot be built for f64", family.program<f64>(device()));
  CHECK_REFUSED(bf::Unsupported, "for c64", family.program<complex_f64>(device()));
  check_axpy<f32>(family);
}

TEST_CASE_TEMPLATE("[strict] complex arithmetic is close and overflows no sooner than its result",
                   R, f32, f64) {
  using C = std::complex<R>;
  using Exact = std::complex<long double>;
  const R huge = std::numeric_limits<R>::max() / 16;
  std::vector<C> in{{3 * huge, 4 * huge}, {huge, -huge}, {0, 2}, {1, 0}};
  const std::vector<R> parts = random_values<R>(200);
  for (std::size_t i = 0; i < parts.size(); i += 2) in.emplace_back(parts[i], parts[i + 1]);

  constexpr std::size_t results = 5;
  const std::size_t count = in.size() - 1;
  bf::Queue queue{device()};
  bf::Buffer<C> out{queue, results * count};
  bf::ProgramFamily{R"(
    #include <bifold/complex.kernel>
    KERNEL void all(GLOBAL const Element* in, GLOBAL Element* out, u64 n) {
      if (global_id(0) >= n) return;
      const Element a = in[global_id(0)], b = in[global_id(0) + 1];
      out += 5 * global_id(0);
      out[0] = divide(a, b);
      out[1] = make_element(modulus(a), modulus(real_part(a)));
      out[2] = subtract(conjugate(a), negate(b));
      out[3] = multiply((Real)0.5f, divide(a, (Real)4));
      out[4] = make_element(squared_modulus(divide(a, modulus(a))), imag_part(divide(b, b)));
    })"}
      .program<C>(device())
      .template kernel<bf::Span<const C>, bf::Span<C>, u64>("all")(
          queue, count, bf::to_device(queue, in), out, count);

  const std::vector<C> got = bf::to_host(queue, out);
  for (std::size_t i = 0; i < got.size(); ++i) {
    const Exact a = in[i / results];
    const Exact b = in[(i / results) + 1];
    const std::array<Exact, results> wanted{a / b, Exact{std::abs(a), std::abs(a.real())},
                                            std::conj(a) + b, a / 8.0L, Exact{1}};
    INFO("result ", i % results, " of input ", i / results);
    CHECK_LE(std::abs(Exact{got[i]} - wanted.at(i % results)),
             4 * std::numeric_limits<R>::epsilon() * std::abs(wanted.at(i % results)));
  }
  digest(got);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
