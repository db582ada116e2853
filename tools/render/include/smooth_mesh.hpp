#pragma once

#include <bifold/geometry.hpp>

#include <vector>

namespace render {

/// Triangles with normals for shading, which are smooth across edges that bend by under 40°.
struct SmoothMesh {
  /// Takes three corners for each triangle. Corners at the same position count as one vertex.
  explicit SmoothMesh(std::vector<bifold::Point3f> triangle_corners);

  std::vector<bifold::Point3f> corners;
  std::vector<bifold::Point3f> normals;  ///< One for each corner, on its triangle's front side.
};

}  // namespace render
