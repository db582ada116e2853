#pragma once

// What the cases on winding numbers share.

#include <bifold/shapes.hpp>
#include <bifold/signed_distance.hpp>

#include "bvh_checks.hpp"
#include "winding_scenes.hpp"

namespace conformance::bvh::winding {

using bf::Point3d;
using Points = std::vector<Point3f>;

inline constexpr bf::BvhOptions for_signs{.for_signs = true};

/// In the top of the torus.
inline constexpr Box3f hole{{0.5F, -0.3F, 0.1F}, {2, 0.3F, 2}};

template <class Real>
using PointIn = std::conditional_t<std::same_as<Real, f32>, Point3f, Point3d>;

template <class Real>
bf::Buffer<PointIn<Real>> uploaded(bf::Queue& queue, const Points& points) {
  std::vector<PointIn<Real>> converted;
  for (const Point3f p : points) converted.push_back({p.x, p.y, p.z});
  return bf::to_device(queue, converted);
}

/// A scene's tree, and the batched calls on it.
template <class Real = f32>
struct Solid {
  explicit Solid(const Scene& scene, const bf::BvhOptions& options = {})
      : tree{queue, uploaded<Real>(queue, scene.vertices), bf::to_device(queue, scene.triangles),
             options} {}

  std::vector<Real> numbers(const Points& points, const bf::WindingNumberOptions& options = {}) {
    Fenced<Real> results{queue, std::vector<Real>(points.size(), 77), 1};
    bf::winding_number(queue, tree, uploaded<Real>(queue, points), results.span(), options);
    return results.read();
  }

  std::vector<Real> distances(const Points& points, Real max_distance = endless) {
    Fenced<Real> results{queue, std::vector<Real>(points.size(), 77), 3};
    bf::signed_distance(queue, tree, uploaded<Real>(queue, points), results.span(), {max_distance});
    return results.read();
  }

  /// Checks that the signed distances are what the other two calls make them.
  void check_signs(const Points& points, Real max_distance = endless) {
    bf::Buffer<bf::BasicClosestPoint<PointIn<Real>>> closest{queue, points.size()};
    bf::closest_point(queue, tree, uploaded<Real>(queue, points), closest);
    const auto found = bf::to_host(queue, closest);
    std::vector<Real> wanted = numbers(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Real held = std::min(found[i].distance, max_distance);
      wanted[i] = std::abs(wanted[i]) > Real{0.5} && found[i].distance != 0 ? -held : held;
    }
    check_result(distances(points, max_distance), wanted);
  }

  bf::Queue queue{device()};
  bf::BasicBvh<PointIn<Real>> tree;
};

}  // namespace conformance::bvh::winding
