#pragma once

// Meshes with an inside, and ways to spoil them. Their bits are the same on every host.

#include "bvh_scenes.hpp"

namespace conformance::bvh {

/// Closed, with its fronts outwards, around the z axis, and within the cube from -1 to 1. It has
/// 64 `fineness`^2 triangles.
Scene torus_mesh(std::uint32_t fineness);

/// Its vertices are at that distance along each axis.
Scene octahedron_mesh(float radius);

/// Without the triangles that have a corner in the box.
Scene cut(Scene scene, const Box3f& hole);

/// With every `step`th triangle reversed, from the first on.
Scene flipped(Scene scene, std::size_t step = 1);

Scene joined(Scene first, const Scene& second);

/// With three vertices to each triangle, as in an STL file. The triangles come in another order,
/// and start at other corners. Each vertex is then moved by up to `jitter` on each axis.
Scene unwelded(const Scene& scene, float jitter = 0);

/// The multiples of `step` from `-reach` to `reach`, on each axis.
std::vector<Point3f> lattice_points(float reach, float step);

/// Half of them in the cube from -1.25 to 1.25, and the others close to a vertex.
std::vector<Point3f> points_around(const Scene& scene, std::size_t count);

}  // namespace conformance::bvh
