#include "surface.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <unordered_map>

#ifdef BIFOLD_READS_MESHES
#include "mesh.hpp"
#endif

namespace bench {
namespace {

using bifold::Point3f;

constexpr double nowhere = std::numeric_limits<double>::infinity();

struct Vector {
  double x, y, z;
};

Vector between(const Point3f& from, const Point3f& to) {
  return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
}
double inner(const Vector& a, const Vector& b) { return (a.x * b.x) + (a.y * b.y) + (a.z * b.z); }
Vector outer(const Vector& a, const Vector& b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

Surface rippled_torus() {
  constexpr std::uint32_t around = 61;
  constexpr std::uint32_t across = 48;
  const auto index = [](std::uint32_t i, std::uint32_t j) {
    return (i % around * across) + (j % across);
  };
  Surface torus;
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t j = 0; j < across; ++j) {
      const float u = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / around;
      const float v = 2 * std::numbers::pi_v<float> * static_cast<float>(j) / across;
      const float tube = 0.3F + (0.05F * std::sin((5 * u) + (3 * v)));
      const float radius = 0.6F + (tube * std::cos(v));
      torus.vertices.push_back({radius * std::cos(u), radius * std::sin(u), tube * std::sin(v)});
      torus.triangles.push_back({index(i, j), index(i + 1, j), index(i + 1, j + 1)});
      torus.triangles.push_back({index(i, j), index(i + 1, j + 1), index(i, j + 1)});
    }
  }
  return torus;
}

}  // namespace

Surface surface_from(const std::string& path) {
  if (path.empty()) return rippled_torus();
#ifdef BIFOLD_READS_MESHES
  formats::Mesh mesh = formats::read_mesh(path);
  return {std::move(mesh.vertices), std::move(mesh.triangles)};
#else
  throw std::runtime_error{"--mesh needs a build with ICU (apt install libicu-dev)"};
#endif
}

Surface subdivided(const Surface& coarse) {
  Surface fine{coarse.vertices, {}};
  std::unordered_map<std::uint64_t, std::uint32_t> midpoints{2 * coarse.triangles.size()};
  const auto midpoint = [&](std::uint32_t from, std::uint32_t to) {
    const std::uint64_t edge = (std::uint64_t{std::min(from, to)} << 32U) | std::max(from, to);
    const auto [found, is_new] =
        midpoints.try_emplace(edge, static_cast<std::uint32_t>(fine.vertices.size()));
    const Point3f& a = coarse.vertices[from];
    const Point3f& b = coarse.vertices[to];
    if (is_new) fine.vertices.push_back({(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2});
    return found->second;
  };
  for (const auto& [a, b, c] : coarse.triangles) {
    const std::uint32_t ab = midpoint(a, b);
    const std::uint32_t bc = midpoint(b, c);
    const std::uint32_t ca = midpoint(c, a);
    fine.triangles.insert(fine.triangles.end(),
                          {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
  return fine;
}

bifold::Box3f bounds_of(const Surface& surface) {
  constexpr float far = std::numeric_limits<float>::infinity();
  Point3f low{far, far, far};
  Point3f high{-far, -far, -far};
  for (const auto& triangle : surface.triangles) {
    for (const std::uint32_t index : triangle) {
      const Point3f& p = surface.vertices[index];
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
  }
  return {low, high};
}

double distance_to(const Surface& surface, const Point3f& point) {
  double least = nowhere;
  for (const auto& [a, b, c] : surface.triangles) {
    const Point3f& first = surface.vertices[a];
    const Vector normal =
        outer(between(first, surface.vertices[b]), between(first, surface.vertices[c]));
    bool above_the_face = true;
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
      const Vector edge = between(surface.vertices[from], surface.vertices[to]);
      const Vector offset = between(surface.vertices[from], point);
      const double along = std::clamp(inner(offset, edge), 0.0, inner(edge, edge));
      const double part = along > 0 ? along / inner(edge, edge) : 0;
      const Vector gap{offset.x - (part * edge.x), offset.y - (part * edge.y),
                       offset.z - (part * edge.z)};
      least = std::min(least, inner(gap, gap));
      above_the_face = above_the_face && inner(outer(edge, offset), normal) > 0;
    }
    const double height = inner(between(first, point), normal);
    if (above_the_face) least = std::min(least, height * height / inner(normal, normal));
  }
  return std::sqrt(least);
}

double winding_number(const Surface& surface, const Point3f& point) {
  double half_angles = 0;
  for (const auto& [i, j, k] : surface.triangles) {
    const Vector a = between(point, surface.vertices[i]);
    const Vector b = between(point, surface.vertices[j]);
    const Vector c = between(point, surface.vertices[k]);
    const auto length = [](const Vector& v) { return std::sqrt(inner(v, v)); };
    half_angles += std::atan2(inner(a, outer(b, c)),
                              (length(a) * length(b) * length(c)) + (inner(a, b) * length(c)) +
                                  (inner(b, c) * length(a)) + (inner(c, a) * length(b)));
  }
  return half_angles / (2 * std::numbers::pi);
}

double first_t(const Surface& surface, const bifold::Ray3f& ray) {
  const Vector direction = between({}, ray.direction);
  double least = nowhere;
  for (const auto& triangle : surface.triangles) {
    const Vector a = between(ray.origin, surface.vertices[triangle[0]]);
    const Vector b = between(ray.origin, surface.vertices[triangle[1]]);
    const Vector c = between(ray.origin, surface.vertices[triangle[2]]);
    const std::array sides{inner(outer(a, b), direction), inner(outer(b, c), direction),
                           inner(outer(c, a), direction)};
    if (std::ranges::min(sides) < 0 && std::ranges::max(sides) > 0) continue;
    const double t = inner(outer(a, b), c) / (sides[0] + sides[1] + sides[2]);
    if (t >= 0) least = std::min(least, t);
  }
  return least;
}

}  // namespace bench
