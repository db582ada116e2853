#pragma once

// Compiles the functions of <bifold/linalg.kernel> for the host, as templates. It takes the
// compiler's built-ins: the linker may replace an inline function of <cmath> by a user's copy.

#include <bifold/linalg.hpp>

#include <bit>
#include <cmath>  // for INFINITY and NAN
#include <cstdint>

namespace bifold::detail::dialect {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

inline f32 sqrt(f32 x) { return __builtin_sqrtf(x); }
inline f64 sqrt(f64 x) { return __builtin_sqrt(x); }
inline f32 fma(f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }
inline f64 fma(f64 a, f64 b, f64 c) { return __builtin_fma(a, b, c); }
inline f32 floor(f32 x) { return __builtin_floorf(x); }
inline f64 floor(f64 x) { return __builtin_floor(x); }
inline f32 ceil(f32 x) { return __builtin_ceilf(x); }
inline f64 ceil(f64 x) { return __builtin_ceil(x); }
inline f32 rint(f32 x) { return __builtin_rintf(x); }
inline f64 rint(f64 x) { return __builtin_rint(x); }
inline f32 bf_abs(f32 x) { return __builtin_fabsf(x); }
inline f64 bf_abs(f64 x) { return __builtin_fabs(x); }

inline u32 bits_of(f32 x) { return std::bit_cast<u32>(x); }
inline u64 bits_of(f64 x) { return std::bit_cast<u64>(x); }
inline f32 f32_from_bits(u32 bits) { return std::bit_cast<f32>(bits); }
inline f64 f64_from_bits(u64 bits) { return std::bit_cast<f64>(bits); }

// As in hal/dialect/numbers.kernel.
template <AnyNumber T>
bool bf_before(T a, T b) {
  return a == a && !(a >= b);  // NOLINT(misc-redundant-expression)
}
template <AnyNumber T>
T bf_min(T a, T b) {
  return bf_before(b, a) ? b : a;
}
template <AnyNumber T>
T bf_max(T a, T b) {
  return bf_before(a, b) ? b : a;
}
template <AnyNumber T>
T bf_clamp(T x, T low, T high) {
  return bf_min(bf_max(x, low), high);
}

#define BIFOLD_HAS_F64 1
#define UNROLL _Pragma("GCC unroll 4")
#define BF_ZERO_VECTOR BF_VEC()
#define BF_R T
#define BF_N N
#define BF_VEC Vector<T, N>
#define BF_MAT Matrix<T, N>
#define BF_EIGEN SymmetricEigen<T, N>
#define BF_SVD Svd<T, N>
#define BF_POLAR Polar<T, N>
#define BF_VEC2 Vector<T, 2>
#define BF_VEC3 Vector<T, 3>
#define BF_VEC4 Vector<T, 4>
#define BF_MAT2 Matrix<T, 2>
#define BF_MAT3 Matrix<T, 3>
#define BF_QUAT Quaternion<T>

// clang-format off
#define BF_OVERLOAD inline
#include "algorithms/linalg/linalg_scalars.kernel"
#undef BF_OVERLOAD

#define BF_OVERLOAD template <class T, int N> inline
#include "algorithms/linalg/linalg_vectors.kernel"
#include "algorithms/linalg/linalg_matrices.kernel"
#undef BF_OVERLOAD

#define BF_OVERLOAD template <std::floating_point T> inline
#include "algorithms/linalg/linalg_rotations.kernel"
#undef BF_OVERLOAD

#define BF_OVERLOAD template <class T, int N> inline
#include "algorithms/linalg/linalg_decompositions.kernel"
#undef BF_OVERLOAD
// clang-format on

}  // namespace bifold::detail::dialect
