#pragma once

// Triangle meshes on the host, and brute force over them.

#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

struct Surface {
  std::vector<bifold::Point3f> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// The mesh in that file, or with no path a rippled torus of 5,856 triangles.
Surface surface_from(const std::string& path);

/// Splits each triangle in four, at the midpoints of its edges.
Surface subdivided(const Surface& coarse);

bifold::Box3f bounds_of(const Surface& surface);
double distance_to(const Surface& surface, const bifold::Point3f& point);

/// The triangles' solid angle over 4π.
double winding_number(const Surface& surface, const bifold::Point3f& point);

/// Infinite for a miss.
double first_t(const Surface& surface, const bifold::Ray3f& ray);

}  // namespace bench
