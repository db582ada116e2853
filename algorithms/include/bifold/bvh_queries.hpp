#pragma once

// Each result depends on its query and the primitives alone, and not on the shape of the tree. Ties
// go to the lower primitive. A ray or point with a coordinate that is not finite finds nothing, and
// nor does a ray with no direction. A call takes fewer than 2^32 - 1 queries.
//
// Places are right to a few 2^-24 of the distance from the query to the triangle's furthest vertex,
// for lengths from about 2^-60 to 2^60. What is further than that may not be found. With
// doubles it is 2^-53, and 2^-500 to 2^500.
//
// Queries and results may be counted spans. The rest of the results then stays as it was, and the
// rest of the rows is empty.

#include <bifold/bvh.hpp>
#include <bifold/compressed_rows.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/detail/float_bits.hpp>
#include <bifold/geometry.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstdint>
#include <type_traits>

namespace bifold {

inline constexpr std::uint32_t no_primitive = 0xffffffff;

namespace detail {
/// As wide as the numbers beside it, so that a result has no padding.
template <class Point>
using PrimitiveIndex = std::conditional_t<sizeof(RealOf<Point>) == 4, std::uint32_t, std::uint64_t>;
}  // namespace detail

/// On a triangle a, b, c the place is `(1 - u - v) a + u b + v c`; on anything else `u` and `v` are
/// 0. The defaults are those of a miss.
template <class Point>
struct alignas(16) BasicRayHit {
  detail::PrimitiveIndex<Point> primitive = no_primitive;
  RealOf<Point> t = detail::float_infinity;
  RealOf<Point> u = 0;
  RealOf<Point> v = 0;
  friend bool operator==(const BasicRayHit&, const BasicRayHit&) = default;
};

/// `u` and `v` are as in BasicRayHit. The defaults stand for none.
template <class Point>
struct BasicClosestPoint {
  detail::PrimitiveIndex<Point> primitive = no_primitive;
  RealOf<Point> distance = detail::float_infinity;
  RealOf<Point> u = 0;
  RealOf<Point> v = 0;
  Point point = {};
  friend bool operator==(const BasicClosestPoint&, const BasicClosestPoint&) = default;
};

struct RayOptions {
  /// Neighbouring queries are near each other already, so the call need not sort them for speed.
  bool coherent = false;
};

template <class Point>
struct BasicClosestPointOptions {
  RealOf<Point> max_distance = detail::float_infinity;
  bool coherent = false;  ///< As in RayOptions.
};

struct OverlapOptions {
  bool by_boxes = false;  ///< Each triangle stands for its bounding box, as in a broad phase.
  bool coherent = false;  ///< As in RayOptions.
};

using RayHit = BasicRayHit<Point3f>;
using ClosestPoint = BasicClosestPoint<Point3f>;
using ClosestPointOptions = BasicClosestPointOptions<Point3f>;

/// The hit of least `t` for each ray. Watertight: no ray slips between triangles that share an edge
/// or a vertex. Either side of a triangle is hit. One that has no area, or in whose plane the ray
/// lies, may be hit or missed where they meet. Boxes are solid. Does not wait. Scratch: under 17
/// bytes a query plus 1 MiB. Throws InvalidArgument if the sizes differ or the spans overlap.
template <class Point>
BIFOLD_API void first_hit(Queue& queue, const BasicBvh<Point>& tree,
                          const detail::ListOf<const RayOf<Point>>& rays,
                          const detail::ListOf<BasicRayHit<Point>>& hits,
                          const RayOptions& options = {});

/// 1 where `first_hit` would find a hit, and 0 elsewhere.
template <class Point>
BIFOLD_API void any_hit(Queue& queue, const BasicBvh<Point>& tree,
                        const detail::ListOf<const RayOf<Point>>& rays,
                        const detail::ListOf<std::uint8_t>& hits, const RayOptions& options = {});

/// The nearest point of any primitive. A triangle with no area counts as the segment or point that
/// it is. Otherwise as `first_hit`; it also refuses a `max_distance` that is negative or NaN. For
/// a large tree of triangles that is not `for_distances`, its scratch may also take 35 bytes a
/// triangle.
template <class Point>
BIFOLD_API void closest_point(
    Queue& queue, const BasicBvh<Point>& tree, const detail::PointsOf<Point>& points,
    const detail::ListOf<BasicClosestPoint<Point>>& results,
    const std::type_identity_t<BasicClosestPointOptions<Point>>& options = {});

/// A row for each query, of the primitives that overlap or touch it, in ascending order. For a
/// triangle, a contact or gap that is within rounding may go either way. Waits.
/// Throws InvalidArgument if they are 2^32 or more in all.
template <class Point>
[[nodiscard]] BIFOLD_API CompressedRows overlaps(Queue& queue, const BasicBvh<Point>& tree,
                                                 const detail::ListOf<const BoxOf<Point>>& boxes,
                                                 const OverlapOptions& options = {});
template <class Point>
[[nodiscard]] BIFOLD_API CompressedRows
overlaps(Queue& queue, const BasicBvh<Point>& tree,
         const detail::ListOf<const SphereOf<Point>>& spheres, const OverlapOptions& options = {});

/// The same with no wait. `offsets` has one element more than there are rows, and its last is the
/// number of indices needed. If `indices` has fewer, it is left unspecified and a fault is raised;
/// `offsets` is still right. Throws InvalidArgument for a wrong size, or spans that overlap.
template <class Point>
BIFOLD_API void overlaps(Queue& queue, const BasicBvh<Point>& tree,
                         const detail::ListOf<const BoxOf<Point>>& boxes,
                         const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                         const OverlapOptions& options = {});
template <class Point>
BIFOLD_API void overlaps(Queue& queue, const BasicBvh<Point>& tree,
                         const detail::ListOf<const SphereOf<Point>>& spheres,
                         const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
                         const OverlapOptions& options = {});

/// A row for each primitive, of the later ones that overlap or touch it. Otherwise as `overlaps`.
template <class Point>
[[nodiscard]] BIFOLD_API CompressedRows overlapping_pairs(Queue& queue, const BasicBvh<Point>& tree,
                                                          const OverlapOptions& options = {});
template <class Point>
BIFOLD_API void overlapping_pairs(Queue& queue, const BasicBvh<Point>& tree,
                                  const Span<std::uint64_t>& offsets,
                                  const Span<std::uint32_t>& indices,
                                  const OverlapOptions& options = {});

/// A row for each primitive of `first`, of those of `second` that overlap or touch it.
template <class Point>
[[nodiscard]] BIFOLD_API CompressedRows overlapping_pairs(Queue& queue,
                                                          const BasicBvh<Point>& first,
                                                          const BasicBvh<Point>& second,
                                                          const OverlapOptions& options = {});
template <class Point>
BIFOLD_API void overlapping_pairs(Queue& queue, const BasicBvh<Point>& first,
                                  const BasicBvh<Point>& second, const Span<std::uint64_t>& offsets,
                                  const Span<std::uint32_t>& indices,
                                  const OverlapOptions& options = {});

}  // namespace bifold
