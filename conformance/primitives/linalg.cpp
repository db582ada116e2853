// Vectors, matrices and quaternions. Each expression is compiled for the host and as a kernel.
#include "linalg.hpp"

namespace conformance::linalg {
namespace {

TEST_SUITE_BEGIN("primitives/linalg");

/// What the expressions are over. The kernel's struct has the same fields.
template <class T>
struct Inputs {
  bf::Vector<T, 3> a, b;
  bf::Vector<T, 4> c, d;
  bf::Quaternion<T> p, q;
  bf::Vector<T, 2> e, f;
  bf::Matrix<T, 3> g, h;
  bf::Matrix<T, 2> k, l;
  T s;
};

/// The same in long double.
struct WideInputs {
  Wides a, b, c, d, p, q, e, f, g, h, k, l;
  Wide s;
};

template <class T>
WideInputs widened(const Inputs<T>& x) {
  const auto wide = [](const auto& value, std::size_t count) {
    return converted<Wide>(numbers_in<T>(value, count));
  };
  return {wide(x.a, 3), wide(x.b, 3), wide(x.c, 4), wide(x.d, 4), wide(x.p, 4),
          wide(x.q, 4), wide(x.e, 2), wide(x.f, 2), wide(x.g, 9), wide(x.h, 9),
          wide(x.k, 4), wide(x.l, 4), x.s};
}

template <class T>
struct Formula {
  std::string type, text;
  std::size_t count;
  Wide tolerance;  // in epsilons. If 0, the reference is rounded to T.
  std::vector<T> (*on_host)(const Inputs<T>&, std::size_t);
  Wide (*reference)(const WideInputs&, std::size_t);
};

// The last argument gives number `i` of the result.
#define FORMULA(Type, count, tolerance, expression, ...)                                   \
  Formula<T> {                                                                             \
    #Type, #expression, count, tolerance,                                                  \
        [](const Inputs<T>& x, std::size_t n) { return numbers_in<T>(expression, n); },    \
        []([[maybe_unused]] const WideInputs& x, [[maybe_unused]] std::size_t i) -> Wide { \
          return __VA_ARGS__;                                                              \
        }                                                                                  \
  }

Wide inner(const Wides& a, const Wides& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Wide{0});
}
Wide norm_of(const Wides& a) { return std::sqrt(inner(a, a)); }

Wides hamilton(const Wides& p, const Wides& q) {
  return {(p[3] * q[0]) + (p[0] * q[3]) + (p[1] * q[2]) - (p[2] * q[1]),
          (p[3] * q[1]) - (p[0] * q[2]) + (p[1] * q[3]) + (p[2] * q[0]),
          (p[3] * q[2]) + (p[0] * q[1]) - (p[1] * q[0]) + (p[2] * q[3]),
          (p[3] * q[3]) - (p[0] * q[0]) - (p[1] * q[1]) - (p[2] * q[2])};
}
Wides reciprocal(const Wides& q) {
  return {-q[0] / inner(q, q), -q[1] / inner(q, q), -q[2] / inner(q, q), q[3] / inner(q, q)};
}
Wides rotated(const Wides& q, const Wides& v) {
  return hamilton(hamilton(q, {v[0], v[1], v[2], 0}), reciprocal(q));
}

// One operation of T's, which long double would round twice.
template <class T>
T as(Wide x) {
  return static_cast<T>(x);
}

template <class T>
std::vector<Formula<T>> vector_formulas() {
  return {
      FORMULA(V3, 3, 0, x.a + x.b, as<T>(x.a[i]) + as<T>(x.b[i])),
      FORMULA(V4, 4, 0, x.c - x.d, as<T>(x.c[i]) - as<T>(x.d[i])),
      FORMULA(V2, 2, 0, x.e / x.f, as<T>(x.e[i]) / as<T>(x.f[i])),
      FORMULA(V3, 3, 0, x.a / x.b, as<T>(x.a[i]) / as<T>(x.b[i])),
      FORMULA(V4, 4, 0, x.c / x.s, as<T>(x.c[i]) / as<T>(x.s)),
      FORMULA(V3, 3, 0, 1 / x.a, 1 / as<T>(x.a[i])),
      FORMULA(V3, 3, 0, x.a / 3, as<T>(x.a[i]) / 3),
      FORMULA(V3, 3, 0, x.a * x.b + x.a, (as<T>(x.a[i]) * as<T>(x.b[i])) + as<T>(x.a[i])),
      FORMULA(V3, 3, 0, 2 * -x.a - 0.1F, (2 * -as<T>(x.a[i])) - T{0.1F}),
      FORMULA(V2, 2, 0, x.s + +x.e * 3UL, as<T>(x.s) + (as<T>(x.e[i]) * 3)),
      FORMULA(V3, 3, 0, min(x.a, x.b), combine(bf::Op::min, x.a[i], x.b[i])),
      FORMULA(V4, 4, 0, max(x.c, x.d), combine(bf::Op::max, x.c[i], x.d[i])),
      FORMULA(V2, 2, 0, max(x.e, 0), combine(bf::Op::max, x.e[i], Wide{0})),
      FORMULA(V3, 3, 0, clamp(x.a, -0.5F, 0.25F),
              combine(bf::Op::min, combine(bf::Op::max, x.a[i], Wide{-0.5}), Wide{0.25})),
      FORMULA(V3, 3, 0, abs(x.a), std::abs(x.a[i])),
      FORMULA(V3, 3, 0, floor(x.a * 4), std::floor(as<T>(x.a[i]) * 4)),
      FORMULA(V2, 2, 0, ceil(x.e * 4), std::ceil(as<T>(x.e[i]) * 4)),
      FORMULA(V4, 4, 0, rint(x.c * 4), std::rint(as<T>(x.c[i]) * 4)),
      FORMULA(V3, 3, 0, to_vec(to_point(x.a)), x.a[i]),
      FORMULA(V2, 2, 0, to_vec(to_point(x.e)), x.e[i]),
      FORMULA(V4, 4, 0, to_vec(to_point(x.c)), x.c[i]),
      FORMULA(R, 1, 0, x.c[x.s < 0 ? 1 : 3], x.c[x.s < 0 ? 1 : 3]),
      FORMULA(R, 1, 3, dot(x.a, x.b), inner(x.a, x.b)),
      FORMULA(R, 1, 4, dot(x.c, x.d), inner(x.c, x.d)),
      FORMULA(R, 1, 2, length(x.e), norm_of(x.e)),
      FORMULA(R, 1, 3, length(x.a * 0x1p100F) / 0x1p100F, norm_of(x.a)),
      FORMULA(R, 1, 5, distance(x.a, x.b),
              std::hypot(x.a[0] - x.b[0], x.a[1] - x.b[1], x.a[2] - x.b[2])),
      FORMULA(V3, 3, 2, normalize(x.a), x.a[i] / norm_of(x.a)),
      FORMULA(V4, 4, 2, normalize(x.c * 0x1p-90F), x.c[i] / norm_of(x.c)),
      FORMULA(R, 1, 2, cross(x.e, x.f), (x.e[0] * x.f[1]) - (x.e[1] * x.f[0])),
      FORMULA(V3, 3, 2, cross(x.a, x.b),
              hamilton({x.a[0], x.a[1], x.a[2], 0}, {x.b[0], x.b[1], x.b[2], 0})[i]),
  };
}

template <class T>
std::vector<Formula<T>> matrix_formulas() {
  return {
      FORMULA(M3, 9, 0, transpose(x.g), transposed(x.g)[i]),
      FORMULA(M3, 9, 0, add(x.g, scale(x.h, 2)), as<T>(x.g[i]) + (as<T>(x.h[i]) * 2)),
      FORMULA(M2, 4, 0, subtract(x.k, x.l), as<T>(x.k[i]) - as<T>(x.l[i])),
      FORMULA(M3, 9, 0, outer(x.a, x.b), as<T>(x.a[i / 3]) * as<T>(x.b[i % 3])),
      FORMULA(M3, 9, 0, from_diagonal(x.a), diagonal(x.a)[i]),
      FORMULA(M2, 4, 0, from_columns(x.e, x.f), (i % 2 == 0 ? x.e : x.f)[i / 2]),
      FORMULA(M3, 9, 0, from_columns(column(x.g, 0), column(x.g, 1), column(x.g, 2)), x.g[i]),
      FORMULA(R, 1, 2, trace(x.g), x.g[0] + x.g[4] + x.g[8]),
      FORMULA(M3, 9, 3, mul(x.g, x.h), product(x.g, x.h)[i]),
      FORMULA(M2, 4, 2, mul(x.k, x.l), product(x.k, x.l)[i]),
      FORMULA(V3, 3, 3, mul(x.g, x.a), product(x.g, x.a)[i]),
      FORMULA(V2, 2, 2, mul(x.k, x.e), product(x.k, x.e)[i]),
      FORMULA(R, 1, 6, determinant(x.g), determinant_of(x.g)),
      FORMULA(R, 1, 2, determinant(x.k), determinant_of(x.k)),
      FORMULA(Q, 4, 4, mul(x.p, x.q), hamilton(x.p, x.q)[i]),
      FORMULA(Q, 4, 0, conjugate(x.q), i == 3 ? x.q[i] : -x.q[i]),
      FORMULA(Q, 4, 2, normalize(x.q), x.q[i] / norm_of(x.q)),
      FORMULA(Q, 4, 4, mul(x.q, inverse(x.q)), i == 3 ? 1 : 0),
      FORMULA(V3, 3, 10, rotate(normalize(x.q), x.a), rotated(x.q, x.a)[i]),
      FORMULA(V3, 3, 10, mul(to_mat(normalize(x.q)), x.a), rotated(x.q, x.a)[i]),
      FORMULA(Q, 4, 4, to_quat(to_mat(normalize(x.q))),
              x.q[i] / std::copysign(norm_of(x.q), x.q[3])),
  };
}

/// The first half has numbers from -1 to 1. The second has any bits, and special values.
template <class T>
std::vector<Inputs<T>> drawn_inputs(std::size_t count) {
  using Limits = std::numeric_limits<T>;
  constexpr std::size_t each = sizeof(Inputs<T>) / sizeof(T);
  std::vector<T> numbers = random_keys<T>(count * each);
  Generator generator{1};
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    if (at < numbers.size() / 2) {
      numbers[at] = fraction_from<T>(generator);
    } else if (generator.below(4) == 0) {
      numbers[at] =
          generator.one_of({T{0}, -T{0}, T{1}, Limits::infinity(), Limits::max(),
                            Limits::denorm_min(), -Limits::min() / 3, Limits::quiet_NaN()});
    }
  }
  std::vector<Inputs<T>> inputs(count);
  std::memcpy(inputs.data(), numbers.data(), numbers.size() * sizeof(T));
  return inputs;
}

/// For each formula in turn, its numbers for each input.
template <class T>
std::vector<T> on_device(const std::vector<Formula<T>>& formulas,
                         const std::vector<Inputs<T>>& inputs) {
  std::string text = R"(
    typedef struct { V3 a, b; V4 c, d; Q p, q; V2 e, f; M3 g, h; M2 k, l; R s; } Inputs;
    #define PUT(Type, count, expression) {                                  \
      const Type value = expression;                                        \
      for (u32 j = 0; j < count; ++j) out[i * count + j] = ((const R*)&value)[j]; \
      out += n * count;                                                     \
    }
    KERNEL void evaluate(GLOBAL const Inputs* inputs, GLOBAL R* out, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      const Inputs x = inputs[i];
  )";
  std::size_t each = 0;
  for (const Formula<T>& formula : formulas) {
    text +=
        "PUT(" + formula.type + ", " + std::to_string(formula.count) + ", " + formula.text + ")\n";
    each += formula.count;
  }
  bf::Queue queue{device()};
  bf::Buffer<T> out{queue, each * inputs.size()};
  program_in<T>(text + "}")
      .template kernel<bf::Span<const Inputs<T>>, bf::Span<T>, u64>("evaluate")(
          queue, inputs.size(), bf::to_device(queue, inputs).span(), out, inputs.size());
  return bf::to_host(queue, out);
}

template <class T>
void check_formulas(const std::vector<Formula<T>>& formulas) {
  const std::vector<Inputs<T>> inputs =
      drawn_inputs<T>(std::min<std::size_t>(max_size(), 1000) / 2 * 2);
  const std::vector<WideInputs> wide =
      tabulated(inputs.size(), [&](std::size_t at) { return widened(inputs[at]); });
  const std::vector<T> all = on_device(formulas, inputs);
  std::size_t first = 0;
  for (const Formula<T>& formula : formulas) {
    INFO(formula.text);
    const std::size_t n = formula.count;
    const std::vector<T> got = part_of(all, first, first + (n * inputs.size()));
    first += got.size();
    std::vector<T> host;
    for (const Inputs<T>& x : inputs)
      std::ranges::copy(formula.on_host(x, n), std::back_inserter(host));
    check_result(got, host);

    const Wides wanted = tabulated(
        got.size(), [&](std::size_t at) { return formula.reference(wide[at / n], at % n); });
    if (formula.tolerance == 0) {
      check_bits(canonical(got), canonical(converted<T>(wanted)));
    } else {
      CHECK(gap_between(converted<Wide>(part_of(got, 0, got.size() / 2)), wanted) / epsilon<T> <=
            formula.tolerance);
    }
  }
}

TEST_CASE_TEMPLATE("linalg: vectors are right, with the host's bits [strict]", T, f32, f64) {
  check_formulas(vector_formulas<T>());
}

TEST_CASE_TEMPLATE("linalg: matrices and quaternions are right, with the host's bits [strict]", T,
                   f32, f64) {
  check_formulas(matrix_formulas<T>());
}

TEST_CASE_TEMPLATE("linalg: lengths span the whole range, and zero normalizes to zero", T, f32,
                   f64) {
  using Limits = std::numeric_limits<T>;
  using V = bf::Vector<T, 3>;
  for (const T unit :
       {Limits::denorm_min(), Limits::min(), std::ldexp(T{1}, Limits::max_exponent - 3)}) {
    CHECK(length(V{3 * unit, 0, -4 * unit}) == 5 * unit);
    CHECK(normalize(V{3 * unit, 0, -4 * unit}) == V{T{3} / 5, 0, T{-4} / 5});
  }
  CHECK(length(V{}) == 0);
  CHECK(normalize(V{}) == V{});
  CHECK(length(V{1, -Limits::infinity(), 0}) == Limits::infinity());
  CHECK(std::isnan(length(V{1, Limits::quiet_NaN(), 0})));
}

TEST_CASE_TEMPLATE("linalg: each type is passed by value, and kept in buffers and local memory", T,
                   f32, f64) {
  using V3 = bf::Vector<T, 3>;
  using M3 = bf::Matrix<T, 3>;
  const bf::Program program = program_in<T>(R"(
    typedef OF(Point2) P2; typedef OF(Point3) P3; typedef OF(svd3) Svd;
    KERNEL void pass(u8 first, V3 a, u8 second, V2 b, M3 g, V4 c, Q q, M2 k, P2 p,
                     P3 r, u8 last, LOCAL_PTR V3* given, GLOBAL V3* vectors,
                     GLOBAL M3* matrices, GLOBAL Svd* parts) {
      LOCAL V3 own[2];
      const u32 i = local_id(0);
      a += first;
      a *= OF(make_vec3)(b.y, c.w, q.w);
      a -= to_vec(r);
      a /= second;
      a[0] += i == 0 ? k.m[1][0] + p.y + last : 0;
      a.y += i == 1 ? k.m[1][0] + p.y + last : 0;
      own[i] = a;
      given[i] = mul(OF(identity_mat3)(), a);
      group_barrier();
      vectors[i] = own[1 - i] + given[1 - i];
      matrices[i] = i == 0 ? g : OF(make_mat3)(1, 2, 3, 4, 5, 6, 7, 8, 9);
      parts[i].sigma = a;
    })");
  using Point2 = decltype(to_point(bf::Vector<T, 2>{}));
  using Point3 = decltype(to_point(V3{}));
  static_assert(sizeof(Point3) == 3 * sizeof(T) && sizeof(M3) == 9 * sizeof(T));
  bf::Queue queue{device()};
  bf::Buffer<V3> vectors{queue, 3};
  bf::Buffer<M3> matrices{queue, 3};
  bf::Buffer<bf::Svd<T, 3>> parts{queue, 2};
  const M3 g{{{9, 8, 7}, {6, 5, 4}, {3, 2, 1}}};
  program.kernel<u8, V3, u8, bf::Vector<T, 2>, M3, bf::Vector<T, 4>, bf::Quaternion<T>,
                 bf::Matrix<T, 2>, Point2, Point3, u8, bf::LocalMemory<V3>, bf::Span<V3>,
                 bf::Span<M3>, bf::Span<bf::Svd<T, 3>>>("pass")(
      queue, bf::Range{2}.in_groups_of(2), 1, {1, 2, 3}, 2, {0, 3}, g, {0, 0, 0, 5}, {0, 0, 0, 7},
      {{{0, 0}, {100, 0}}}, {0, 200}, {2, 3, 4}, 50, {2}, vectors.subspan(1, 2),
      matrices.subspan(1, 2), parts);
  CHECK(bf::to_host(queue, vectors.subspan(1, 2)) == std::vector<V3>{{4, 712, 24}, {704, 12, 24}});
  CHECK(bf::to_host(queue, matrices.subspan(1, 2)) ==
        std::vector<M3>{g, {{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}}});
  CHECK(bf::to_host(queue, parts)[1].sigma == V3{2, 356, 12});
}

template <class Vector, class Scalar>
concept Scales = requires(Vector v, Scalar s) { v* s; } || requires(Vector v, Scalar s) { v *= s; };
static_assert(Scales<bf::vec3d, f32> && Scales<bf::vec3f, u64> && !Scales<bf::vec3f, f64> &&
              !Scales<bf::vec3f, bf::vec3d>);

TEST_CASE("linalg: a vector of f32 refuses an f64, and a vector of another kind") {
  const auto with = [](const std::string& statement) {
    return program_in<f32>("KERNEL void k(GLOBAL V3* v, f64 s, vec3d wide) { " + statement + "; }");
  };
  CHECK(with("*v = (f32)s * *v").has_kernel("k"));
  for (const char* statement : {"*v = 0.5 * *v", "*v /= s", "*v = *v + wide"}) {
    CAPTURE(statement);
    CHECK_REFUSED(bf::BuildError, "error", with(statement));
  }
}

TEST_CASE("linalg: it works beside the other includes, before or after them") {
  const std::string linalg = "#include <bifold/linalg.kernel>\n";
  std::string others;
  for (const std::string name : {"complex", "math", "random", "image", "bvh", "neighbors"})
    others += "#include <bifold/" + name + ".kernel>\n";
  const std::string kernel = R"(
    KERNEL void set(GLOBAL i32* out) {
      const c32 z = add(conjugate(make_c32(1, 2)), subtract(make_c32(5, 5), make_c32(1, 1)));
      const mat2f two = add(identity_mat2f(), identity_mat2f());
      const Point3f p = point_add(to_point(make_vec3f(3, 0, 0)), make_Point3f(0, 4, 0));
      *out = (i32)add(1000 * z.re + 100 * z.im, 10 * trace(two) + length(to_vec(p)));
    })";
  CHECK(result_of(bf::Program{device(), {"first", linalg + others + kernel}}) == 5245);
  CHECK(result_of(bf::Program{device(), {"last", others + linalg + kernel}}) == 5245);
}

TEST_CASE("linalg: a variable or a field may have a function's name") {
  CHECK(result_of(program_in<f32>(R"(
    typedef struct { f32 length, scale; } Rod;
    KERNEL void set(GLOBAL i32* out) {
      const V3 v = make_vec3f(3, 4, 0);
      const Rod rod = {length(v), 100};
      const f32 dot = dot(v, v);
      *out = (i32)(rod.length * rod.scale + dot);
    })")) == 525);
}

TEST_CASE("linalg: a field that is declared before the include may have a function's name") {
  CHECK(result_of(bf::Program{device(), R"(
    typedef struct { f32 length, dot; } Rod;
    #include <bifold/bvh.kernel>
    #include <bifold/linalg.kernel>
    KERNEL void set(GLOBAL i32* out) {
      const Point3f o = make_Point3f(0, 0, 0), p = make_Point3f(0, 0, 7);
      const ClosestPoint found = closest_point_on_triangle(o, make_Point3f(1, 0, 0), make_Point3f(0, 1, 0), p);
      const Rod rod = {length(make_vec3f(3, 4, 0)), 100};
      *out = (i32)(rod.length * rod.dot + found.distance);
    })"}) == 507);
}

TEST_CASE("linalg: the older includes leave its names free") {
  CHECK(result_of(bf::Program{device(), {"own", R"(
    #include <bifold/bvh.kernel>
    #include <bifold/neighbors.kernel>
    typedef struct { i32 x; } Point3d;
    typedef i32 vec3f;
    DEVICE vec3f to_vec(Point3d p) { return p.x; }
    KERNEL void set(GLOBAL i32* out) {
      const Point3d p = {7};
      *out = to_vec(p);
    })"}}) == 7);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::linalg
