// The reproducible functions, against the host's long double and the driver's f64.
#include <numbers>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/math");

using Long = long double;

struct MathFunction {
  std::string_view name;
  Long (*of_one)(Long x);
  f64 f32_ulps;
  f64 f64_ulps;
  Long (*of_two)(Long x, Long y) = nullptr;

  [[nodiscard]] Long exact(Long x, Long y) const {
    return of_two != nullptr ? of_two(x, y) : of_one(x);
  }
  [[nodiscard]] std::string call(std::string_view prefix) const {
    return std::string{prefix}.append(name).append(of_two != nullptr ? "(x, y)" : "(x)");
  }
  template <class T>
  [[nodiscard]] f64 ulps() const {
    return sizeof(T) == 4 ? f32_ulps : f64_ulps;
  }
};

Long exact_rsqrt(Long x) { return 1 / std::sqrt(x); }
Long exact_fmin(Long x, Long y) { return x != y ? std::fmin(x, y) : std::signbit(x) ? x : y; }
Long exact_fmax(Long x, Long y) { return x != y ? std::fmax(x, y) : std::signbit(x) ? y : x; }

// The bounds are those of docs/math.md.
constexpr std::array<MathFunction, 27> math_functions{{
    {"exp", expl, 1, 1},
    {"exp2", exp2l, 1.5, 1.5},
    {"expm1", expm1l, 1.5, 1.5},
    {"log", logl, 0.6, 0.6},
    {"log2", log2l, 1, 1},
    {"log10", log10l, 1, 1},
    {"log1p", log1pl, 1.5, 1.5},
    {"pow", nullptr, 1.5, 1.5, powl},
    {"cbrt", cbrtl, 0.6, 0.6},
    {"hypot", nullptr, 1.5, 1.5, hypotl},
    {"rsqrt", exact_rsqrt, 1.5, 1.5},
    {"sin", sinl, 2, 2},
    {"cos", cosl, 2, 2},
    {"tan", tanl, 1.5, 1.5},
    {"asin", asinl, 2, 2},
    {"acos", acosl, 1.5, 1.5},
    {"atan", atanl, 1.5, 1.5},
    {"atan2", nullptr, 2, 2, atan2l},
    {"sinh", sinhl, 1.5, 1.5},
    {"cosh", coshl, 1.5, 1.5},
    {"tanh", tanhl, 1.5, 1.5},
    {"erf", erfl, 1.5, 1.5},
    {"erfc", erfcl, 2, 2},
    {"fmin", nullptr, 0, 0, exact_fmin},
    {"fmax", nullptr, 0, 0, exact_fmax},
    {"fmod", nullptr, 0, 0, fmodl},
    {"round", roundl, 0, 0},
}};

// Zeros, infinities and NaNs must be just those; +∞ otherwise stands for the next power of two.
template <class T>
f64 ulps_between(T got, Long exact) {
  using Limits = std::numeric_limits<T>;
  const f64 wrong = std::numeric_limits<f64>::infinity();
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) == std::isnan(exact) ? 0 : wrong;
  if (std::signbit(got) != std::signbit(exact)) return wrong;
  if (exact == 0 || std::isinf(exact)) return got == exact ? 0 : wrong;
  const auto capped = [](Long x) {
    return std::min(std::abs(x), std::ldexp(1.0L, Limits::max_exponent));
  };
  const int exponent =
      std::clamp(std::ilogb(exact), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return static_cast<f64>(
      std::ldexp(std::abs(capped(got) - capped(exact)), Limits::digits - 1 - exponent));
}

// They include the ends of each range and of each method, and the angles nearest to a quarter turn.
template <class T>
std::vector<T> special_arguments() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0,
                        1,
                        2,
                        3,
                        0.5,
                        1.5,
                        2.5,
                        20,
                        64,
                        0x1p15,
                        0x1p40,
                        std::numbers::pi_v<T>,
                        std::nextafter(T{0.5}, T{0}),
                        std::nextafter(T{1}, T{2}),
                        (2 / Limits::epsilon()) - 1,
                        Limits::denorm_min(),
                        Limits::min(),
                        Limits::max(),
                        Limits::infinity(),
                        Limits::quiet_NaN(),
                        Limits::signaling_NaN()};
  if constexpr (sizeof(T) == 4) {
    values.insert(values.end(),
                  {10.05F, 88.72F, 88.73F, 89.4F, 103.9F, 128, 149.5F, 1e22F, 0x1.f37c8ap95F});
  } else {
    values.insert(values.end(), {27.2, 709.78, 709.79, 710.4, 745.1, 1024, 1074.5, 1e22, 1e300,
                                 0x1.6ac5b262ca1ffp849});
  }
  for (std::size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

// Every pair of special values, and then random ones of each kind that strains some function.
template <class T>
std::vector<bf::Vec2<T>> math_arguments() {
  std::vector<bf::Vec2<T>> pairs;
  const std::vector<T> special = special_arguments<T>();
  for (const T x : special) {
    for (const T y : special) pairs.push_back({x, y});
  }
  const T range = sizeof(T) == 4 ? 104 : 745;  // of logarithms
  for (const bf::u64x2 bits : random_values<bf::u64x2>(250 * rounds())) {
    const T u = static_cast<T>(static_cast<i64>(bits.x)) * T{0x1p-63};
    const T v = static_cast<T>(static_cast<i64>(bits.y)) * T{0x1p-63};
    const auto any = [](u64 word) { return std::bit_cast<T>(static_cast<BitsOf<T>>(word)); };
    const int power = static_cast<int>(bits.y % 80) - 36;
    pairs.insert(
        pairs.end(),
        {{any(bits.x), any(bits.y)},
         {u, v},
         {3 * u, std::round(30 * v)},
         {28 * u, v * u},
         {range * u, 4 * v},
         {std::ldexp(u, power), std::ldexp(v, power / 2)},
         {1 + (u * u * u), range * v / (u * u * u)},
         {1 + (u / 2), 2 * range * v / u},
         {(std::round(std::ldexp(u, power)) * std::numbers::pi_v<T> / 2) + (v * v * v), v}});
  }
  return pairs;
}

// Defines `apply`, which calls a function by its place in the table.
std::string applying(const std::string& function, const std::string& type,
                     std::string_view prefix) {
  std::string text =
      "DEVICE " + type + " " + function + "(u32 which, " + type + " x, " + type + " y) {\n";
  for (std::size_t i = 0; i < math_functions.size(); ++i) {
    text += "if (which == " + std::to_string(i) + ") return " + math_functions.at(i).call(prefix) +
            ";\n";
  }
  return text + "return 0;\n}\n";
}

/// Each function's results, by its plain name under strict arithmetic, and otherwise by its strict
/// one.
template <class T>
std::vector<std::vector<T>> math_results(const std::vector<bf::Vec2<T>>& arguments,
                                         bf::Arithmetic arithmetic) {
  const auto each =
      bf::Program{device(),
                  "#include <bifold/math.kernel>\n" +
                      applying("apply", name_of<T>(),
                               arithmetic == bf::Arithmetic::strict ? "" : "strict_") +
                      R"(
      KERNEL void each(u32 which, GLOBAL const PAIR* in, GLOBAL T* out, u64 n) {
        if (global_id(0) < n) out[global_id(0)] = apply(which, in[global_id(0)].x, in[global_id(0)].y);
      })",
                  {.arithmetic = arithmetic,
                   .defines = {{"T", name_of<T>()}, {"PAIR", name_of<T>() + "x2"}}}}
          .template kernel<u32, bf::Span<const bf::Vec2<T>>, bf::Span<T>, u64>("each");
  bf::Queue queue{device()};
  const bf::Buffer<bf::Vec2<T>> in = bf::to_device(queue, arguments);
  bf::Buffer<T> out{queue, in.size()};
  std::vector<std::vector<T>> results;
  for (u32 which = 0; which < math_functions.size(); ++which) {
    each(queue, in.size(), which, in, out, in.size());
    results.push_back(canonical(bf::to_host(queue, out)));
  }
  return results;
}

TEST_CASE_TEMPLATE("[strict] each function keeps to its bound", T, f32, f64) {
  const std::vector<bf::Vec2<T>> arguments = math_arguments<T>();
  const std::vector<std::vector<T>> results = math_results(arguments, bf::Arithmetic::strict);
  for (std::size_t which = 0; which < math_functions.size(); ++which) {
    const MathFunction& function = math_functions.at(which);
    const std::vector<T>& got = results[which];
    std::vector<f64> errors(got.size());
    for (std::size_t i = 0; i < got.size(); ++i)
      errors[i] = ulps_between(got[i], function.exact(arguments[i].x, arguments[i].y));
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
    INFO(function.call(""), " is ", got[worst], " at x = ", arguments[worst].x,
         ", y = ", arguments[worst].y);
    CHECK_LE(errors[worst], function.ulps<T>());
    digest(got);
  }
}

TEST_CASE_TEMPLATE("[strict] the strict names have the same bits in fast arithmetic", T, f32, f64) {
  const std::vector<bf::Vec2<T>> arguments = math_arguments<T>();
  const std::vector<std::vector<T>> wanted = math_results(arguments, bf::Arithmetic::strict);
  const std::vector<std::vector<T>> got = math_results(arguments, bf::Arithmetic::fast);
  for (std::size_t which = 0; which < math_functions.size(); ++which) {
    INFO(math_functions.at(which).call("strict_"));
    check_bits(got[which], wanted[which]);
  }
}

TEST_CASE_TEMPLATE("[strict] a result that the type holds exactly comes out so", T, f32, f64) {
  bf::Queue queue{device()};
  std::vector<bf::Vec2<T>> powers;
  std::vector<T> wanted;
  for (int halves = -200; halves <= 200; ++halves) {
    const T base = static_cast<T>(halves) / 2;
    Long power = base;
    for (int exponent = 1; exponent <= 30 && static_cast<T>(power) == power; ++exponent) {
      powers.push_back({base, static_cast<T>(exponent)});
      wanted.push_back(static_cast<T>(power));
      power *= base;
    }
  }
  bf::Buffer<T> out{queue, powers.size()};
  bf::transform(queue, {"pow(p.x, p.y)", {{"p", bf::to_device(queue, powers)}}}, out);
  check_result(bf::to_host(queue, out), wanted);

  const bf::Buffer<T> n = bf::to_device(queue, std::vector<T>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  bf::Buffer<u8> holds{queue, n.size()};
  bf::transform(queue,
                {"log10(pow(10, n)) == n && log2(exp2(-n)) == -n && "
                 "cbrt(n * n * n) == n && hypot(3 * n, 4 * n) == 5 * n && "
                 "exp(n - n) == 1 && cos(n - n) == 1 && erfc(n - n) == 1",
                 {{"n", n}}},
                holds);
  check_result(bf::to_host(queue, holds), std::vector<u8>(n.size(), 1));
}

// A work-item takes 4,096 values of x. `y` is random, and keeps a power near the range.
constexpr std::string_view sweep = R"(
  KERNEL void sweep(u32 which, u32 is_pow, GLOBAL u32* worst_and_hash) {
    u32 worst = 0, hash = 0;
    for (u64 i = global_id(0); i >> 32 == 0; i += global_size(0)) {
      const f32 u = (f32)(i32)(i * 0x9e3779b97f4a7c15UL >> 32) * 0x1p-31f;
      const f32 x = f32_from_bits((u32)i);
      const f32 y = is_pow ? (f32)(104.0 * u / strict_log(abs(x))) : x * 3 * u;
      const f32 got = apply(which, x, y);
      hash += (got != got ? 1 : bits_of(got)) * (u32)(i * 0xbf58476d1ce4e5b9UL >> 32 | 1);
  #ifdef MEASURES
      const f64 exact = precisely(which, x, y);
      if (got != got && exact != exact) continue;
      const f64 capped = clamp(exact, -0x1p128, 0x1p128);
      const f64 ulp = ldexp(1.0, clamp(ilogb(capped), -126, 127) - 23);
      const f32 error = (f32)(abs(clamp((f64)got, -0x1p128, 0x1p128) - capped) / ulp);
      worst = max(worst, bits_of(got != got || exact != exact ? INFINITY : error));
  #endif
    }
    atomic_max(worst_and_hash, worst);
    atomic_add(worst_and_hash + 1, hash);
  })";

// Under fast arithmetic the plain names are the driver's, which makes them an independent
// reference.
TEST_CASE(
    "[huge] [strict] the functions keep to their bounds on every f32 against the driver's f64") {
  const auto build = [](const std::string& functions, bf::Arithmetic arithmetic) {
    return bf::Program{device(),
                       "#include <bifold/math.kernel>\n" + functions + std::string{sweep},
                       {.arithmetic = arithmetic}}
        .kernel<u32, u32, bf::Span<u32>>("sweep");
  };
  const auto plain = build(applying("apply", "f32", ""), bf::Arithmetic::strict);
  const auto measuring = build(
      "#define MEASURES\n" + applying("apply", "f32", "strict_") + applying("precisely", "f64", ""),
      bf::Arithmetic::fast);
  bf::Queue queue{device()};
  for (u32 which = 0; which < math_functions.size(); ++which) {
    const MathFunction& function = math_functions.at(which);
    const auto run = [&](const auto& kernel) {
      bf::Buffer<u32> found = bf::to_device(queue, std::vector{0U, 0U});
      kernel(queue, std::size_t{1} << 20U, which, function.name == "pow" ? 1 : 0, found);
      return bf::to_host(queue, found);
    };
    INFO(function.call(""));
    const std::vector<u32> measured = run(measuring);
    const auto ulps = std::bit_cast<f32>(measured[0]);
    CHECK_LE(ulps, function.f32_ulps);
    CHECK_EQ(ulps > 0.49F, function.f32_ulps != 0);
    CHECK_EQ(run(plain)[1], measured[1]);
    MESSAGE("the largest error is ", ulps, " ulp, and the hash ", measured[1]);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
