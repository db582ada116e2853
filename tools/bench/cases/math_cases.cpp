// The reproducible functions beside the driver's, both in strict arithmetic.
#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "algorithm_cases.hpp"
#include "trial.hpp"

namespace bench {
namespace {

struct TimedFunction {
  std::string_view name;
  std::string_view arguments;
  double lowest;  ///< Of x.
  double highest;
  double (*on_host)(double x, double y);
};

constexpr std::array<TimedFunction, 4> timed_functions{{
    {"exp", "x", -10, 10, [](double x, double) { return std::exp(x); }},
    {"log", "x", 0.01, 100, [](double x, double) { return std::log(x); }},
    {"sin", "x", -100, 100, [](double x, double) { return std::sin(x); }},
    {"pow", "x, y", 0.01, 10, [](double x, double y) { return std::pow(x, y); }},
}};

constexpr double exponent = 1.7;
constexpr double stride = 0x1p-10;

std::string definitions(const TimedFunction& function, std::string_view type, unsigned calls,
                        bool drivers) {
  return (drivers ? "#define BF_DRIVER_MATH\n" : "") + fmt::format(R"(
    DEVICE {0} summed({0} x, {0} y, {0} stride) {{
      {0} sum = {1}({2});
      for (u32 call = 1; call < {3}; ++call) {{
        x += stride;
        y += stride;
        sum += {1}({2});
      }}
      return sum;
    }})",
                                                                   type, function.name,
                                                                   function.arguments, calls);
}

/// With one call for each element, memory bounds the time. With many, arithmetic does.
template <class T>
Rows math_case(bf::Queue& queue, const Case& self, const TimedFunction& function, unsigned calls) {
  Trial trial{queue, self};
  const std::vector<T> values = drawn(self.n, [&](u64 bits) {
    return static_cast<T>(
        std::lerp(function.lowest, function.highest, static_cast<double>(bits) * 0x1p-64));
  });
  const auto in = trial.input(values);
  const bf::Span<T> out = trial.output(std::vector<T>{}, self.n);
  const auto expression = [&](bool drivers) {
    return bf::Expression{
        "summed(x, y, stride)",
        {{"x", in}, {"y", static_cast<T>(exponent)}, {"stride", static_cast<T>(stride)}},
        {"summed", definitions(function, sizeof(T) == 4 ? "f32" : "f64", calls, drivers)}};
  };
  const bf::Expression ours = expression(false);
  const bf::Expression theirs = expression(true);

  const auto digest_of = [&](const bf::Expression& each) {
    bf::transform(queue, each, out);
    return bf::digest(queue, out);
  };
  if (digest_of(ours) == digest_of(theirs))
    throw std::runtime_error{self.name +
                             ": the peer has Bifold's bits, so it is not the driver's function"};

  Workload work =
      trial.workload([&](bf::Queue& on) { bf::transform(on, ours, out); },
                     {{"the driver", "", [&] { bf::transform(queue, theirs, out); }}}, 0);
  work.is_right = [&](bool) {
    const std::vector<T> got = bf::to_host(queue, out);
    for (std::size_t i = 0; i < self.n; i += calls) {
      double sum = 0;
      double magnitude = 0;
      auto [x, y] = std::pair{values[i], static_cast<T>(exponent)};
      for (unsigned call = 0; call < calls;
           ++call, x += static_cast<T>(stride), y += static_cast<T>(stride)) {
        const double term = function.on_host(x, y);
        sum += term;
        magnitude += std::abs(term);
      }
      if (!(std::abs(got[i] - sum) <= (16 + calls) * magnitude * std::numeric_limits<T>::epsilon()))
        return false;
    }
    return true;
  };
  return measure(queue, self, work);
}

template <class T>
void add_math_cases(std::vector<Case>& cases, const bf::DeviceInfo& device) {
  constexpr unsigned calls_in_a_loop = 256;
  const std::size_t loops = std::size_t{1} << (device.kind == bf::DeviceKind::gpu ? 22U : 16U);
  for (const TimedFunction& function : timed_functions) {
    const auto add = [&](std::string_view suffix, std::size_t n, unsigned calls) {
      cases.push_back({fmt::format("{}_f{}{}", function.name, 8 * sizeof(T), suffix), n,
                       [&function, calls](bf::Queue& queue, const Case& self) {
                         return math_case<T>(queue, self, function, calls);
                       }});
    };
    add("", std::size_t{1} << 24U, 1);
    add("_loop", loops, calls_in_a_loop);
  }
}

}  // namespace

std::vector<Case> math_cases(const bf::DeviceInfo& device) {
  std::vector<Case> cases;
  add_math_cases<float>(cases, device);
  if (device.fp64) add_math_cases<double>(cases, device);
  return cases;
}

}  // namespace bench
