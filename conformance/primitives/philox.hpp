#pragma once

#include "harness/harness.hpp"

namespace conformance {

using Words = std::array<u32, 4>;

/// Philox4x32-10 on the host.
inline Words philox(Words counter, u64 seed) {
  auto low = static_cast<u32>(seed);
  auto high = static_cast<u32>(seed >> 32U);
  for (int turn = 0; turn < 10; ++turn, low += 0x9e3779b9U, high += 0xbb67ae85U) {
    const u64 a = u64{counter[0]} * 0xd2511f53U;
    const u64 b = u64{counter[2]} * 0xcd9e8d57U;
    counter = {static_cast<u32>(b >> 32U) ^ counter[1] ^ low, static_cast<u32>(b),
               static_cast<u32>(a >> 32U) ^ counter[3] ^ high, static_cast<u32>(a)};
  }
  return counter;
}

inline f32 uniform_of(u32 word) { return std::ldexp(static_cast<f32>(word >> 8U), -24); }

}  // namespace conformance
