#pragma once

// Inputs for trees and queries. Their bits are the same on every host.

#include <bifold/geometry.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace conformance::bvh {

using bifold::Box3f;
using bifold::Point3f;
using bifold::Ray3f;
using bifold::Sphere3f;
using Corners = std::array<std::uint32_t, 3>;

inline constexpr float endless = std::numeric_limits<float>::infinity();
inline constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr Box3f nowhere{{endless, endless, endless}, {-endless, -endless, -endless}};
inline constexpr Box3f everywhere{nowhere.high, nowhere.low};

/// Which results need no rounding but that of one last quotient or root.
enum class Exact { nothing, rays, rays_and_distances };

/// Triangles or boxes, but not both.
struct Scene {
  std::vector<Point3f> vertices = {};
  std::vector<Corners> triangles = {};
  std::vector<Box3f> boxes = {};
  bool of_boxes = false;
  Exact exact = Exact::nothing;
  float extent = 1;  ///< Queries are drawn from about 0 to this, on each axis.

  [[nodiscard]] std::size_t size() const { return of_boxes ? boxes.size() : triangles.size(); }
  void add(Point3f a, Point3f b, Point3f c);
};

struct Probes {
  std::vector<Ray3f> rays = {};
  std::vector<Point3f> points = {};
  std::vector<Box3f> boxes = {};
  std::vector<Sphere3f> spheres = {};
};

/// In general position in the unit cube, and of a size to overlap a few others.
Scene random_triangles(std::size_t count, std::uint64_t seed = 1);
Scene random_boxes(std::size_t count, std::uint64_t seed = 1);

/// On small integers, so that many touch, coincide, share a plane or have no area. Some of the
/// boxes are empty.
Scene lattice_triangles(std::size_t count, std::uint64_t seed = 1);
Scene lattice_boxes(std::size_t count, std::uint64_t seed = 1);

/// Unit squares at z = 0, each of two triangles, which come in a random order.
Scene flat_mesh(std::uint32_t side);

/// The surface of the cube from -1 to 1.
Scene cube_mesh();

/// Added to radii where distances round, so that no sphere merely touches.
inline constexpr float clearance = 0x1p-7F;

/// That many of each kind. For an exact scene they lie on halves, and each component of a direction
/// is 0 or a power of two.
Probes probes_for(const Scene& scene, std::size_t count, std::uint64_t seed = 7);

/// With its vertices or boxes in another order, but the same vertex indices.
Scene scrambled(Scene scene);

inline Point3f times(Point3f p, float factor) { return {p.x * factor, p.y * factor, p.z * factor}; }
inline Point3f plus(Point3f a, Point3f b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point3f minus(Point3f a, Point3f b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// Each place is multiplied by `factor` and then shifted. Directions and radii are only multiplied.
Scene placed(Scene scene, float factor, Point3f shift = {});
Probes placed(Probes probes, float factor, Point3f shift = {});

}  // namespace conformance::bvh
