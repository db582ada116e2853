#include <bifold/linalg.hpp>

#include "compat.hpp"

namespace compat {
namespace {

void use_vectors() {
  const bf::vec3f e = bf::make_vec3f(1, 0, 0);
  const bf::vec3f f = bf::to_vec(bf::make_Point3f(0, 2, 0));
  bf::Vector<float, 3> v = (3 * e) + (f * 2) - (bf::cross(e, f) / 2.0F);
  v *= -1;
  expect(bf::to_point(v) == bf::Point3f{-3, -4, 1} && v[1] == -4 && bf::dot(v, f) == -8);
  expect(about(bf::length(f), 2) && about(bf::distance(f, -f), 4) && about(bf::normalize(f).y, 1));
  expect(bf::min(v, e).y == -4 && bf::max(v, 0).x == 0 && bf::clamp(v, -2, 2).x == -2);
  expect(bf::abs(v).y == 4 && bf::floor(v / 2).x == -2 && bf::ceil(v / 2).x == -1);
  expect(bf::rint(v / 2).z == 0 && bf::to_vec(bf::f64x4{1, 2, 3, 4}) == bf::vec4d{1, 2, 3, 4});
  expect(bf::cross(bf::make_vec2d(1, 0), bf::to_vec(bf::Point2d{0, 2})) == 2);
  static_assert(sizeof(bf::vec3f) == 16 && sizeof(bf::mat3f) == 36 && sizeof(bf::Point3d) == 24);
}

void use_matrices() {
  const bf::Matrix<float, 2> a = bf::make_mat2f(2, 1, 1, 2);
  const bf::vec2f e{1, 0};
  const bf::mat2f b =
      bf::add(bf::from_columns(e, 2 * e), bf::subtract(bf::outer(e, e), bf::identity_mat2f()));
  expect(b.m[0][1] == 2 && bf::column(bf::transpose(b), 0).y == 2 && bf::mul(b, e) == e);
  expect(bf::trace(bf::scale(a, 2)) == 8 && bf::determinant(a) == 3);
  expect(about(bf::mul(a, bf::inverse(a)).m[1][1], 1));

  const bf::mat3d c = bf::from_diagonal(bf::vec3d{2, 5, 3});
  const bf::eigen3d eigen = bf::symmetric_eigen(c);
  const bf::svd3d singular = bf::svd(c);
  const bf::polar3d parts = bf::polar(c);
  expect(about(eigen.values.y, 3) && about(bf::determinant(eigen.vectors), 1));
  expect(about(singular.sigma.x, 5) && about(bf::determinant(bf::mul(singular.u, singular.v)), 1));
  expect(about(bf::trace(parts.rotation), 3) && about(parts.stretch.m[1][1], 5));

  const bf::Quaternion<double> q = bf::normalize(bf::make_quatd(0, 0, 2, 2));
  expect(about(bf::rotate(q, bf::vec3d{1, 0, 0}).y, 1) && about(bf::to_quat(bf::to_mat(q)).z, q.z));
  expect(about(bf::mul(q, bf::conjugate(q)).w, 1) && about(bf::inverse(q).z, -q.z));
}

[[maybe_unused]] bf::Point3d use_expressions(bf::Queue& queue, bf::Buffer<bf::Point3d>& points,
                                             bf::Buffer<bf::i32x4>& counts) {
  bf::inclusive_scan(queue, counts, counts);
  return bf::transform_reduce<bf::Point3d>(
      queue, {"to_point(m * to_vec(v))", {{"m", 2.0}, {"v", points}}},
      {.op = bf::Operator{"to_point(min(to_vec(a), to_vec(b)))"}});
}

}  // namespace

void use_linalg(bf::Queue& queue) {
  use_vectors();
  use_matrices();
  const std::vector<bf::Point3f> forces{{1, 2, 3}, {10, 20, 30}};
  expect(bf::reduce(queue, bf::to_device(queue, forces)) == bf::Point3f{11, 22, 33});
  expect(bf::host::reduce(forces) == bf::Point3f{11, 22, 33});
}

}  // namespace compat
