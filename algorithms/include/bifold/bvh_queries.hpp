#pragma once

// Each result depends on its query and the primitives alone, and not on the shape of the tree. Ties
// go to the lower primitive. A ray or point with a coordinate that is not finite finds nothing, and
// nor does a ray with no direction. A call takes fewer than 2^32 - 1 queries.
//
// Places are right to a few 2^-24 of the distance from the query to the triangle's furthest vertex,
// for lengths from about 2^-60 to 2^60. What is further than that may not be found.

#include <bifold/bvh.hpp>
#include <bifold/compressed_rows.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/detail/float_bits.hpp>
#include <bifold/geometry.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstdint>

namespace bifold {

inline constexpr std::uint32_t no_primitive = 0xffffffff;

/// On a triangle a, b, c the place is `(1 - u - v) a + u b + v c`; on a box `u` and `v` are 0. The
/// defaults are those of a miss.
struct alignas(16) RayHit {
  std::uint32_t primitive = no_primitive;
  float t = detail::float_infinity;
  float u = 0;
  float v = 0;
  friend bool operator==(const RayHit&, const RayHit&) = default;
};

/// `u` and `v` are as in RayHit. The defaults stand for none.
struct ClosestPoint {
  std::uint32_t primitive = no_primitive;
  float distance = detail::float_infinity;
  float u = 0;
  float v = 0;
  Point3f point = {};
  friend bool operator==(const ClosestPoint&, const ClosestPoint&) = default;
};

struct RayOptions {
  /// Neighbouring queries are near each other already, so the call need not sort them for speed.
  bool coherent = false;
};

struct ClosestPointOptions {
  float max_distance = detail::float_infinity;
  bool coherent = false;  ///< As in RayOptions.
};

struct OverlapOptions {
  bool by_boxes = false;  ///< Each triangle stands for its bounding box, as in a broad phase.
  bool coherent = false;  ///< As in RayOptions.
};

/// The hit of least `t` for each ray. Watertight: no ray slips between triangles that share an edge
/// or a vertex. Either side of a triangle is hit. One that has no area, or in whose plane the ray
/// lies, may be hit or missed where they meet. Boxes are solid. Does not wait. Scratch: under 17
/// bytes a query plus 1 MiB. Throws InvalidArgument if the sizes differ or the spans overlap.
BIFOLD_API void first_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
                          const Span<RayHit>& hits, const RayOptions& options = {});

/// 1 where `first_hit` would find a hit, and 0 elsewhere.
BIFOLD_API void any_hit(Queue& queue, const Bvh& tree, const Span<const Ray3f>& rays,
                        const Span<std::uint8_t>& hits, const RayOptions& options = {});

/// The nearest point of any primitive. A triangle with no area counts as the segment or point that
/// it is. Otherwise as `first_hit`; it also refuses a `max_distance` that is negative or NaN.
BIFOLD_API void closest_point(Queue& queue, const Bvh& tree, const PointSpan& points,
                              const Span<ClosestPoint>& results,
                              const ClosestPointOptions& options = {});

/// A row for each query, of the primitives that overlap or touch it, in ascending order. For a
/// triangle, a contact or gap that is within rounding may go either way. Waits.
/// Throws InvalidArgument if they are 2^32 or more in all.
[[nodiscard]] BIFOLD_API CompressedRows overlaps(Queue& queue, const Bvh& tree,
                                                 const Span<const Box3f>& boxes,
                                                 const OverlapOptions& options = {});
[[nodiscard]] BIFOLD_API CompressedRows overlaps(Queue& queue, const Bvh& tree,
                                                 const Span<const Sphere3f>& spheres,
                                                 const OverlapOptions& options = {});

/// The same with no wait. `offsets` has one element more than there are rows, and its last is the
/// number of indices needed. If `indices` has fewer, it is left unspecified and a fault is raised;
/// `offsets` is still right. Throws InvalidArgument for a wrong size, or spans that overlap.
BIFOLD_API void overlaps(Queue& queue, const Bvh& tree, const Span<const Box3f>& boxes,
                         const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                         const OverlapOptions& options = {});
BIFOLD_API void overlaps(Queue& queue, const Bvh& tree, const Span<const Sphere3f>& spheres,
                         const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                         const OverlapOptions& options = {});

/// A row for each primitive, of the later ones that overlap or touch it. Otherwise as `overlaps`.
[[nodiscard]] BIFOLD_API CompressedRows overlapping_pairs(Queue& queue, const Bvh& tree,
                                                          const OverlapOptions& options = {});
BIFOLD_API void overlapping_pairs(Queue& queue, const Bvh& tree, const Span<std::uint64_t>& offsets,
                                  const Span<std::uint32_t>& indices,
                                  const OverlapOptions& options = {});

/// A row for each primitive of `first`, of those of `second` that overlap or touch it.
[[nodiscard]] BIFOLD_API CompressedRows overlapping_pairs(Queue& queue, const Bvh& first,
                                                          const Bvh& second,
                                                          const OverlapOptions& options = {});
BIFOLD_API void overlapping_pairs(Queue& queue, const Bvh& first, const Bvh& second,
                                  const Span<std::uint64_t>& offsets,
                                  const Span<std::uint32_t>& indices,
                                  const OverlapOptions& options = {});

}  // namespace bifold
