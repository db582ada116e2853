#pragma once

// A user's struct and operator, which has no commutative law to hide behind.

#include "harness/harness.hpp"

namespace conformance {

/// The map x -> a x + b.
struct Affine {
  f32 a;
  f32 b;

  friend bool operator==(const Affine&, const Affine&) = default;
};

/// First `f`, then `g`.
inline Affine then(const Affine& f, const Affine& g) { return {f.a * g.a, (f.b * g.a) + g.b}; }

inline constexpr bf::Source affine_source{"affine.kernel", R"(
  typedef struct { f32 a, b; } Affine;
  DEVICE Affine affine(f32 a, f32 b) { const Affine made = {a, b}; return made; }
  DEVICE Affine then(Affine f, Affine g) { return affine(f.a * g.a, f.b * g.a + g.b); })"};

inline bf::Operator composition() { return bf::Operator{"then(a, b)", affine_source}; }

/// Slopes near ±1, so that a million of them stay finite and still round at every step.
inline std::vector<Affine> random_maps(std::size_t count) {
  std::vector<Affine> maps;
  for (const i16 bits : random_values<i16>(count, count)) {
    const auto near_zero = static_cast<f32>(bits) * 0x1p-23F;
    maps.push_back({bits % 2 == 0 ? 1 + near_zero : -1 - near_zero, static_cast<f32>(bits) / 3});
  }
  return maps;
}

}  // namespace conformance

template <>
inline constexpr std::string_view bifold::dialect_name<conformance::Affine> = "Affine";
