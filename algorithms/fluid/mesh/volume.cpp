#include "algorithms/fluid/mesh/volume.hpp"

#include "algorithms/fluid/mesh/shells.hpp"
#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

/// The integrals of 1, r and r rᵀ.
struct Moments {
  double volume = 0;
  vec3d first{};
  mat3d second{};

  void include(const Moments& other, double times) {
    volume += times * other.volume;
    first += times * other.first;
    second = add(second, scale(other.second, times));
  }
};

// Each triangle spans a tetrahedron with the origin.
Moments moments_of(std::span<const Point3f> vertices, std::span<const FluidTriangle> shell,
                   const vec3d& origin) {
  Moments sum;
  for (const auto& [i, j, k] : shell) {
    const vec3d a = in_double(vertices[i]) - origin, b = in_double(vertices[j]) - origin;
    const vec3d c = in_double(vertices[k]) - origin, all = a + b + c;
    const mat3d squares = add(add(outer(a, a), outer(b, b)), add(outer(c, c), outer(all, all)));
    sum.include({1, all / 4, scale(squares, 1.0 / 20)}, dot(a, cross(b, c)) / 6);
  }
  return sum;
}

}  // namespace

EnclosedSolid solid_within(std::span<const Point3f> vertices,
                           std::span<const FluidTriangle> triangles) {
  const auto [shells, flaw] = shells_of(vertices, triangles);
  if (!flaw.empty()) return {.flaw = flaw};
  const Box3f whole = bounds_of(vertices, triangles);
  const vec3d origin = in_double(middle_of(whole));
  Moments sum;
  for (const Shell& shell : shells)
    sum.include(moments_of(vertices, shell.triangles, origin), shell.is_cavity ? -1 : 1);
  const double size = length(in_double(whole.high) - in_double(whole.low));
  if (!(sum.volume > 1e-12 * size * size * size)) return {.flaw = "the mesh encloses no volume"};
  const vec3d offset = sum.first / sum.volume;
  const mat3d spread = subtract(sum.second, scale(outer(offset, offset), sum.volume));
  return {sum.volume, origin + offset, subtract(scale(identity_mat3d(), trace(spread)), spread)};
}

}  // namespace bifold::detail
