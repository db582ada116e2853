#pragma once

// Floating-point code on the host, kept apart from the program around it. cmake/arithmetic.cmake
// sets the library's own flags; these deal with what flags cannot reach.

#include <cfenv>
#include <concepts>

namespace bifold::detail {

// In an unoptimised build, std::isnan and std::isfinite are weak symbols. The linker may take them
// from the user's objects, where -ffast-math has made them constants. So the library uses these.

constexpr bool is_nan(std::floating_point auto value) noexcept { return __builtin_isnan(value); }
constexpr bool is_finite(std::floating_point auto value) noexcept {
  return __builtin_isfinite(value);
}

/// Calls `work` with rounding to nearest, denormals kept and no traps, and then restores the
/// thread's settings. Linking with -ffast-math flushes denormals in the whole process.
template <std::invocable Work>
auto in_default_arithmetic(const Work& work) {
  struct Scope {
    Scope() noexcept {
      std::fegetenv(&callers);
      std::fesetenv(FE_DFL_ENV);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { std::fesetenv(&callers); }

    std::fenv_t callers{};
  };
  // No optimiser sees through this call, even at link time. So no arithmetic moves out of the
  // scope, and no assumption of the caller's moves in.
  const volatile auto call = +[](const Work& inner) { return inner(); };
  const Scope scope;
  return call(work);
}

}  // namespace bifold::detail
