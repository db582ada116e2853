#include <bifold/linalg.hpp>

#include "algorithms/linalg/host_dialect.hpp"
#include "hal/support/arithmetic.hpp"

// So that link-time optimisation cannot compile a function into its caller, with the caller's
// flags.
#ifdef __clang__
#define KEPT_APART [[gnu::noinline]]
#else
#define KEPT_APART [[gnu::noipa]]
#endif

namespace bifold {
namespace {

namespace dialect = detail::dialect;

#ifdef __SSE2__
// On x86 all arithmetic here obeys one register, which is far quicker to handle than all that
// <cfenv> covers. These are its control bits by default: rounding to nearest, denormals, no traps.
constexpr unsigned default_control = 0x1f80;
constexpr unsigned exception_flags = 0x3f;

template <class Work>
[[gnu::noinline]] auto with_control_changed(const Work& work, unsigned callers) {
  const volatile auto call = +[](const Work& inner) { return inner(); };
  __builtin_ia32_ldmxcsr(default_control | (callers & exception_flags));
  const auto result = call(work);
  __builtin_ia32_ldmxcsr(callers);
  return result;
}

template <class Work>
auto strictly(const Work& work) {
  const unsigned callers = __builtin_ia32_stmxcsr();
  if ((callers & ~exception_flags) == default_control) return work();
  return with_control_changed(work, callers);
}
#else
template <class Work>
auto strictly(const Work& work) {
  return detail::in_default_arithmetic(work);
}
#endif

template <class T, int N, class Component>
Vector<T, N> componentwise(const Component& component) {
  return strictly([&] {
    Vector<T, N> made{};
    UNROLL
    for (int i = 0; i < N; ++i) made[i] = component(i);
    return made;
  });
}

}  // namespace

KEPT_APART double detail::widened(float value) noexcept {
  return strictly([&] { return double{value}; });
}

// Vectors

template <class T, int N>
KEPT_APART Vector<T, N> operator+(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return componentwise<T, N>([&](int i) { return a[i] + b[i]; });
}
template <class T, int N>
KEPT_APART Vector<T, N> operator-(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return componentwise<T, N>([&](int i) { return a[i] - b[i]; });
}
template <class T, int N>
KEPT_APART Vector<T, N> operator*(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return componentwise<T, N>([&](int i) { return a[i] * b[i]; });
}
template <class T, int N>
KEPT_APART Vector<T, N> operator/(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return componentwise<T, N>([&](int i) { return a[i] / b[i]; });
}
template <class T, int N>
KEPT_APART Vector<T, N> operator-(const Vector<T, N>& a) noexcept {
  return componentwise<T, N>([&](int i) { return -a[i]; });
}
template <class T, int N>
KEPT_APART Vector<T, N> floor(const Vector<T, N>& a) noexcept {
  return componentwise<T, N>([&](int i) { return dialect::floor(a[i]); });
}
template <class T, int N>
KEPT_APART Vector<T, N> ceil(const Vector<T, N>& a) noexcept {
  return componentwise<T, N>([&](int i) { return dialect::ceil(a[i]); });
}
template <class T, int N>
KEPT_APART Vector<T, N> rint(const Vector<T, N>& a) noexcept {
  return componentwise<T, N>([&](int i) { return dialect::rint(a[i]); });
}
template <class T, int N>
KEPT_APART Vector<T, N> abs(const Vector<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_abs(a); });
}
template <class T, int N>
KEPT_APART Vector<T, N> min(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_min(a, b); });
}
template <class T, int N>
KEPT_APART Vector<T, N> max(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_max(a, b); });
}
template <class T, int N>
KEPT_APART Vector<T, N> clamp(const Vector<T, N>& a, const Vector<T, N>& low,
                              const Vector<T, N>& high) noexcept {
  return strictly([&] { return dialect::bf_clamp(a, low, high); });
}
template <class T, int N>
KEPT_APART T dot(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_dot(a, b); });
}
template <class T, int N>
KEPT_APART T length(const Vector<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_length_of(a); });
}
template <class T, int N>
KEPT_APART T distance(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_distance(a, b); });
}
template <class T, int N>
KEPT_APART Vector<T, N> normalize(const Vector<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_normalize(a); });
}

// Matrices

template <class T, int N>
KEPT_APART Matrix<T, N> from_diagonal(const Vector<T, N>& v) noexcept {
  return strictly([&] { return dialect::bf_from_diagonal(v); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> outer(const Vector<T, N>& a, const Vector<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_outer(a, b); });
}
template <class T, int N>
KEPT_APART Vector<T, N> column(const Matrix<T, N>& a, int j) noexcept {
  return strictly([&] { return dialect::bf_column(a, j); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> transpose(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_transpose(a); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> add(const Matrix<T, N>& a, const Matrix<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_add(a, b); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> subtract(const Matrix<T, N>& a, const Matrix<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_subtract(a, b); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> scale(const Matrix<T, N>& a, std::type_identity_t<T> factor) noexcept {
  return strictly([&] { return dialect::bf_scale_matrix(a, factor); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> mul(const Matrix<T, N>& a, const Matrix<T, N>& b) noexcept {
  return strictly([&] { return dialect::bf_mul(a, b); });
}
template <class T, int N>
KEPT_APART Vector<T, N> mul(const Matrix<T, N>& a, const Vector<T, N>& v) noexcept {
  return strictly([&] { return dialect::bf_mul(a, v); });
}
template <class T, int N>
KEPT_APART T trace(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_trace_of(a); });
}
template <class T, int N>
KEPT_APART T determinant(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_determinant_of(a); });
}
template <class T, int N>
KEPT_APART Matrix<T, N> inverse(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_inverse(a); });
}
template <class T, int N>
KEPT_APART SymmetricEigen<T, N> symmetric_eigen(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_symmetric_eigen(a); });
}
template <class T, int N>
KEPT_APART Svd<T, N> svd(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_svd_of(a); });
}
template <class T, int N>
KEPT_APART Polar<T, N> polar(const Matrix<T, N>& a) noexcept {
  return strictly([&] { return dialect::bf_polar_of(a); });
}

// Cross products, frames and quaternions

template <class T>
KEPT_APART T cross(const Vector<T, 2>& a, const Vector<T, 2>& b) noexcept {
  return strictly([&] { return dialect::bf_cross(a, b); });
}
template <class T>
KEPT_APART Vector<T, 3> cross(const Vector<T, 3>& a, const Vector<T, 3>& b) noexcept {
  return strictly([&] { return dialect::bf_cross(a, b); });
}
template <class T>
KEPT_APART Matrix<T, 2> from_columns(const Vector<T, 2>& a, const Vector<T, 2>& b) noexcept {
  return strictly([&] { return dialect::bf_from_columns(a, b); });
}
template <class T>
KEPT_APART Matrix<T, 3> from_columns(const Vector<T, 3>& a, const Vector<T, 3>& b,
                                     const Vector<T, 3>& c) noexcept {
  return strictly([&] { return dialect::bf_from_columns(a, b, c); });
}
template <class T>
KEPT_APART Quaternion<T> mul(const Quaternion<T>& a, const Quaternion<T>& b) noexcept {
  return strictly([&] { return dialect::bf_mul(a, b); });
}
template <class T>
KEPT_APART Quaternion<T> conjugate(const Quaternion<T>& q) noexcept {
  return strictly([&] { return dialect::bf_conjugate(q); });
}
template <class T>
KEPT_APART Quaternion<T> inverse(const Quaternion<T>& q) noexcept {
  return strictly([&] { return dialect::bf_inverse(q); });
}
template <class T>
KEPT_APART Quaternion<T> normalize(const Quaternion<T>& q) noexcept {
  return strictly([&] { return dialect::bf_normalize(q); });
}
template <class T>
KEPT_APART Vector<T, 3> rotate(const Quaternion<T>& q, const Vector<T, 3>& v) noexcept {
  return strictly([&] { return dialect::bf_rotate(q, v); });
}
template <class T>
KEPT_APART Matrix<T, 3> to_mat(const Quaternion<T>& q) noexcept {
  return strictly([&] { return dialect::bf_to_mat(q); });
}
template <class T>
KEPT_APART Quaternion<T> to_quat(const Matrix<T, 3>& a) noexcept {
  return strictly([&] { return dialect::bf_to_quat(a); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define INSTANTIATE_VECTORS(T, N)                                                     \
  template Vector<T, N> operator+(const Vector<T, N>&, const Vector<T, N>&) noexcept; \
  template Vector<T, N> operator-(const Vector<T, N>&, const Vector<T, N>&) noexcept; \
  template Vector<T, N> operator*(const Vector<T, N>&, const Vector<T, N>&) noexcept; \
  template Vector<T, N> operator/(const Vector<T, N>&, const Vector<T, N>&) noexcept; \
  template Vector<T, N> operator-(const Vector<T, N>&) noexcept;                      \
  template Vector<T, N> floor(const Vector<T, N>&) noexcept;                          \
  template Vector<T, N> ceil(const Vector<T, N>&) noexcept;                           \
  template Vector<T, N> rint(const Vector<T, N>&) noexcept;                           \
  template Vector<T, N> abs(const Vector<T, N>&) noexcept;                            \
  template Vector<T, N> min(const Vector<T, N>&, const Vector<T, N>&) noexcept;       \
  template Vector<T, N> max(const Vector<T, N>&, const Vector<T, N>&) noexcept;       \
  template Vector<T, N> clamp(const Vector<T, N>&, const Vector<T, N>&,               \
                              const Vector<T, N>&) noexcept;                          \
  template T dot(const Vector<T, N>&, const Vector<T, N>&) noexcept;                  \
  template T length(const Vector<T, N>&) noexcept;                                    \
  template T distance(const Vector<T, N>&, const Vector<T, N>&) noexcept;             \
  template Vector<T, N> normalize(const Vector<T, N>&) noexcept;

#define INSTANTIATE_MATRICES(T, N)                                                   \
  template Matrix<T, N> from_diagonal(const Vector<T, N>&) noexcept;                 \
  template Matrix<T, N> outer(const Vector<T, N>&, const Vector<T, N>&) noexcept;    \
  template Vector<T, N> column(const Matrix<T, N>&, int) noexcept;                   \
  template Matrix<T, N> transpose(const Matrix<T, N>&) noexcept;                     \
  template Matrix<T, N> add(const Matrix<T, N>&, const Matrix<T, N>&) noexcept;      \
  template Matrix<T, N> subtract(const Matrix<T, N>&, const Matrix<T, N>&) noexcept; \
  template Matrix<T, N> scale(const Matrix<T, N>&, T) noexcept;                      \
  template Matrix<T, N> mul(const Matrix<T, N>&, const Matrix<T, N>&) noexcept;      \
  template Vector<T, N> mul(const Matrix<T, N>&, const Vector<T, N>&) noexcept;      \
  template T trace(const Matrix<T, N>&) noexcept;                                    \
  template T determinant(const Matrix<T, N>&) noexcept;                              \
  template Matrix<T, N> inverse(const Matrix<T, N>&) noexcept;                       \
  template SymmetricEigen<T, N> symmetric_eigen(const Matrix<T, N>&) noexcept;       \
  template Svd<T, N> svd(const Matrix<T, N>&) noexcept;                              \
  template Polar<T, N> polar(const Matrix<T, N>&) noexcept;

#define INSTANTIATE_ROTATIONS(T)                                                         \
  template T cross(const Vector<T, 2>&, const Vector<T, 2>&) noexcept;                   \
  template Vector<T, 3> cross(const Vector<T, 3>&, const Vector<T, 3>&) noexcept;        \
  template Matrix<T, 2> from_columns(const Vector<T, 2>&, const Vector<T, 2>&) noexcept; \
  template Matrix<T, 3> from_columns(const Vector<T, 3>&, const Vector<T, 3>&,           \
                                     const Vector<T, 3>&) noexcept;                      \
  template Quaternion<T> mul(const Quaternion<T>&, const Quaternion<T>&) noexcept;       \
  template Quaternion<T> conjugate(const Quaternion<T>&) noexcept;                       \
  template Quaternion<T> inverse(const Quaternion<T>&) noexcept;                         \
  template Quaternion<T> normalize(const Quaternion<T>&) noexcept;                       \
  template Vector<T, 3> rotate(const Quaternion<T>&, const Vector<T, 3>&) noexcept;      \
  template Matrix<T, 3> to_mat(const Quaternion<T>&) noexcept;                           \
  template Quaternion<T> to_quat(const Matrix<T, 3>&) noexcept;

#define INSTANTIATE(T)       \
  INSTANTIATE_VECTORS(T, 2)  \
  INSTANTIATE_VECTORS(T, 3)  \
  INSTANTIATE_VECTORS(T, 4)  \
  INSTANTIATE_MATRICES(T, 2) \
  INSTANTIATE_MATRICES(T, 3) \
  INSTANTIATE_ROTATIONS(T)
// NOLINTEND(bugprone-macro-parentheses)

INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace bifold
