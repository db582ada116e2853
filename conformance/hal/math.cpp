#include <numbers>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/math");

struct MathFunction {
  const char* call;       // of x and y
  const char* in_double;  // by the driver
  long double (*exact)(long double x, long double y);
  f64 ulps;
};

using Long = long double;
constexpr MathFunction exp_function{"strict_exp(x)", "exp(x)",
                                    [](Long x, Long) { return std::exp(x); }, 1};
constexpr MathFunction log_function{"strict_log(x)", "log(x)",
                                    [](Long x, Long) { return std::log(x); }, 0.6};
constexpr MathFunction sin_function{"strict_sin(x)", "sin(x)",
                                    [](Long x, Long) { return std::sin(x); }, 2};
constexpr MathFunction cos_function{"strict_cos(x)", "cos(x)",
                                    [](Long x, Long) { return std::cos(x); }, 2};
constexpr MathFunction atan2_function{"strict_atan2(y, x)", "atan2(y, x)",
                                      [](Long x, Long y) { return std::atan2(y, x); }, 2};
constexpr MathFunction pow_function{"strict_pow(x, y)", "pow(x, y)",
                                    [](Long x, Long y) { return std::pow(x, y); }, 2};

// Zeros, infinities and NaNs must be just those; +∞ otherwise stands for 2^128.
f64 ulps_between(f32 got, Long exact) {
  const f64 wrong = std::numeric_limits<f64>::infinity();
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) == std::isnan(exact) ? 0 : wrong;
  if (std::signbit(got) != std::signbit(exact)) return wrong;
  if (exact == 0 || std::isinf(exact)) return got == exact ? 0 : wrong;
  const auto capped = [](Long x) { return std::min(std::abs(x), 0x1p128L); };
  const int exponent = std::clamp(std::ilogb(exact), -126, 127);
  return static_cast<f64>(std::ldexp(std::abs(capped(got) - capped(exact)), 23 - exponent));
}

// Every pair of special values, then any bits at all, then `pick` of two numbers in [-1, 1].
template <class Pick>
void check_function(const MathFunction& function, const Pick& pick) {
  using Limits = std::numeric_limits<f32>;
  std::vector<f32> special{0,
                           1,
                           2,
                           3,
                           0.5F,
                           1.5F,
                           88.72F,
                           88.73F,
                           103.9F,
                           0x1p15F,
                           0x1p24F - 1,
                           0x1.f37c8ap95F,
                           std::numbers::pi_v<f32>,
                           Limits::denorm_min(),
                           Limits::min(),
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN()};
  for (std::size_t i = special.size(); i-- > 0;) special.push_back(-special[i]);
  std::vector<bf::f32x2> in;
  for (const f32 x : special) {
    for (const f32 y : special) in.push_back({x, y});
  }
  const std::size_t count = std::min<std::size_t>(max_size(), 200'000);
  for (const bf::u32x2 bits : random_values<bf::u32x2>(count)) {
    in.push_back({std::bit_cast<f32>(bits.x), std::bit_cast<f32>(bits.y)});
    in.push_back(pick(static_cast<f32>(static_cast<i32>(bits.x)) * 0x1p-31F,
                      static_cast<f32>(static_cast<i32>(bits.y)) * 0x1p-31F));
  }

  bf::Queue queue{device()};
  bf::Buffer<f32> out{queue, in.size()};
  bf::Program{device(),
              R"(
    #include <bifold/math.kernel>
    KERNEL void each(GLOBAL const f32x2* in, GLOBAL f32* out, u64 n) {
      if (global_id(0) >= n) return;
      const f32 x = in[global_id(0)].x, y = in[global_id(0)].y;
      out[global_id(0)] = CALL;
    })",
              {.defines = {{"CALL", function.call}}}}
      .kernel<bf::Span<const bf::f32x2>, bf::Span<f32>, u64>("each")(
          queue, in.size(), bf::to_device(queue, in), out, in.size());

  const std::vector<f32> got = bf::to_host(queue, out);
  std::vector<f64> errors(got.size());
  for (std::size_t i = 0; i < got.size(); ++i)
    errors[i] = ulps_between(got[i], function.exact(in[i].x, in[i].y));
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
  INFO(std::string{function.call}, " is ", got[worst], " at x = ", in[worst].x,
       ", y = ", in[worst].y);
  CHECK_LE(errors[worst], function.ulps);
  digest(got);
}

TEST_CASE("[strict] exp and log keep to their bounds") {
  check_function(exp_function, [](f32 u, f32) { return bf::f32x2{105 * u, 0}; });
  check_function(log_function, [](f32 u, f32) { return bf::f32x2{1 + (u * u * u), 0}; });
}

TEST_CASE("[strict] sin and cos keep to their bounds") {
  const auto near_a_quarter_turn = [](f32 u, f32 v) {
    return bf::f32x2{(std::round(40'000 * u * u * u) * std::numbers::pi_v<f32> / 2) + (v * v * v),
                     0};
  };
  check_function(sin_function, near_a_quarter_turn);
  check_function(cos_function, near_a_quarter_turn);
}

TEST_CASE("[strict] atan2 and pow keep to their bounds") {
  check_function(atan2_function, [](f32 u, f32 v) { return bf::f32x2{u, v}; });
  // The error of the logarithm counts most where the result is nearly out of range.
  check_function(pow_function, [](f32 u, f32 v) { return bf::f32x2{1 + (u / 2), 210 * v / u}; });
  check_function(pow_function, [](f32 u, f32 v) { return bf::f32x2{20 * u, std::round(30 * v)}; });
}

// `y` is an expression in x and u, which is random in [-1, 1].
void check_for_every_x(const MathFunction& function, const char* y = "0") {
  bf::Queue queue{device()};
  bf::Buffer<u32> worst = bf::to_device(queue, std::vector{0U});
  bf::Program{device(),
              R"(
      #include <bifold/math.kernel>
      DEVICE f64 precisely(f64 x, f64 y) { return PRECISELY; }
      KERNEL void each(GLOBAL u32* worst) {
        const f32 u = (f32)(i32)(global_id(0) * 0x9e3779b97f4a7c15UL >> 32) * 0x1p-31f;
        const f32 x = f32_from_bits((u32)global_id(0)), y = Y, got = CALL;
        const f64 exact = precisely(x, y);
        if (got != got && exact != exact) return;
        const f64 capped = clamp(exact, -0x1p128, 0x1p128);
        const f64 ulp = ldexp(1.0, clamp(ilogb(capped), -126, 127) - 23);
        const f32 error = (f32)(abs(clamp((f64)got, -0x1p128, 0x1p128) - capped) / ulp);
        const u32 bits = bits_of(got != got || exact != exact ? INFINITY : error);
        if (bits > *worst) atomic_max(worst, bits);
      })",
              {.defines = {{"CALL", function.call}, {"PRECISELY", function.in_double}, {"Y", y}}}}
      .kernel<bf::Span<u32>>("each")(queue, std::size_t{1} << 32U, worst);
  INFO(std::string{function.call});
  const auto ulps = std::bit_cast<f32>(bf::to_host(queue, worst).front());
  CHECK_LE(ulps, function.ulps);
  CHECK_GT(ulps, 0.49F);
  MESSAGE("the largest error is ", ulps, " ulp");
}

TEST_CASE("[huge] [strict] the functions keep to their bounds for every x against f64") {
  for (const MathFunction& each : {exp_function, log_function, sin_function, cos_function})
    check_for_every_x(each);
  check_for_every_x(atan2_function, "x * 3 * u");
  check_for_every_x(pow_function, "104 * u / strict_log(abs(x))");
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
