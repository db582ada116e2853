#include <bifold/error.hpp>
#include <bifold/linalg.hpp>

#include <string>

#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/text.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view all_of_linalg = R"(
  #include <bifold/complex.kernel>
  #include <bifold/linalg.kernel>
  #include <bifold/neighbors.kernel>
  typedef OF(vec2) V2; typedef OF(vec3) V3; typedef OF(vec4) V4; typedef OF(Point3) P3;
  typedef OF(mat2) M2; typedef OF(mat3) M3; typedef OF(quat) Q;

  KERNEL void vectors(GLOBAL P3* points, GLOBAL V2* flat, GLOBAL V4* wide, V3 g, R s, u64 n) {
    LOCAL V3 shared[4];
    V3 a = to_vec(points[0]);
    a += 2 * g - a * 0.5f + s / -a + (+g) / n * (s > 0);
    a -= min(a, g) * max(a, 0) + clamp(abs(a), 0, s) + clamp(a, g, -g) - min(a, 1.0f);
    a *= dot(a, g) + length(a) + distance(a, g) + cross(flat[0], flat[1]);
    a /= normalize(cross(a, g)) + floor(a) + ceil(a) + rint(a);
    a[local_id(0)] = g[local_id(1)] + floor(s) + add(s, s);
    shared[local_id(0)] = a;
    group_barrier();
    points[1] = to_point(shared[local_id(1)]);
    *flat = to_vec(to_point(normalize(*flat) * OF(make_vec2)(1, 2)));
    *wide = to_vec(to_point(normalize(*wide) * OF(make_vec4)(1, 2, 3, 4)));
  }

  KERNEL void matrices(GLOBAL M3* out, GLOBAL V3* v, M3 a, Q q) {
    a = add(scale(mul(a, transpose(a)), 2), subtract(outer(v[0], v[1]), OF(identity_mat3)()));
    q = normalize(mul(conjugate(q), inverse(to_quat(a))));
    *v = rotate(q, mul(inverse(a), column(a, 1))) * trace(a) * determinant(a);
    *out = mul(to_mat(q), from_columns(v[1], v[2], v[3]));
  }

  KERNEL void factors(GLOBAL M3* a, GLOBAL M2* b) {
    a[0] = mul(svd(a[0]).u, from_diagonal(symmetric_eigen(a[1]).values));
    b[0] = mul(polar(b[0]).stretch, inverse(symmetric_eigen(b[1]).vectors));
  })";

template <class... Types>
std::string checks_of_layout() {
  return (cat("static_assert(sizeof(", element_of<Types>.name, ") == ", sizeof(Types),
              " && alignof(", element_of<Types>.name, ") == ", alignof(Types), ");\n") +
          ...);
}

TEST_CASE("the linear algebra compiles, with the host's layouts") {
  const std::string in_f32 =
      cat("#define R f32\n#define OF(name) name##f\n", all_of_linalg,
          checks_of_layout<Point2f, Point3f, vec2f, vec3f, vec4f, mat2f, mat3f, quatf>());
  const std::string in_f64 =
      cat("#define R f64\n#define OF(name) name##d\n", all_of_linalg,
          checks_of_layout<Point2d, Point3d, vec2d, vec3d, vec4d, mat2d, mat3d, quatd>());
  check_compiles({{"f32", in_f32}}, {"vectors", "matrices", "factors"});
  check_compiles({{"f64", in_f64}}, {"vectors", "matrices", "factors"});
}

TEST_CASE("a vector of f32 refuses an f64 under CUDA too") {
  const auto compile = [](std::string_view statement) {
    check_compiles(
        {{"mixed", cat("#include <bifold/linalg.kernel>\n",
                       "KERNEL void k(GLOBAL vec3f* v, f64 s, vec3d wide) { ", statement, "; }")}},
        {"k"});
  };
  compile("*v = (f32)s * *v");
  for (const char* statement :
       {"*v = 0.5 * *v", "*v /= s", "*v = *v + wide", "*v = (vec3f)(1, 2, 3)"}) {
    CAPTURE(statement);
    CHECK_THROWS_AS(compile(statement), BuildError);
  }
}

TEST_CASE("an expression of vectors and complex numbers compiles") {
  const Fold sum = make_fold<Point3d>(Op::sum, {});
  const Formula input{{"to_point(modulus(make_c32(3, 4)) * -to_vec(x) / 5 + index)"},
                      {{"x", Role::vector, sum}}};
  const ScanCall call = scan_call(sum, input, many_elements, false);
  check_compiles(SinglePassReduceVariant::of(call).spec(), ScanInput{call}.fusion, {"reduce"});
}

TEST_CASE_TEMPLATE("sums of vectors compile", T, vec3f, i8x2) {
  const Fold sum = make_fold<T>(Op::sum, {});
  const Formula input = plain_input<T>();
  const ScanCall call = scan_call(sum, input, many_elements, true);
  check_compiles(SinglePassScanVariant::of(call).spec(), ScanInput{call}.fusion, {"scan"});
}

}  // namespace
}  // namespace bifold::detail
