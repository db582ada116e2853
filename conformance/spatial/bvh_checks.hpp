#pragma once

// Trees from scenes, their answers, and the comparison with brute force. Each check adds what it
// sees to the digest.

#include <bifold/bvh.hpp>
#include <bifold/bvh_queries.hpp>

#include "bvh_brute_force.hpp"
#include "harness/harness.hpp"

namespace conformance::bvh {

using bf::Bvh;
using bf::ClosestPoint;
using bf::RayHit;

/// `wanted`, or as many as `max_size` allows.
inline std::size_t up_to(std::size_t wanted) { return std::min(wanted, max_size()); }

Bvh tree_of(bf::Queue& queue, const Scene& scene);
void rebuild(bf::Queue& queue, Bvh& tree, const Scene& scene);
void refit(bf::Queue& queue, Bvh& tree, const Scene& scene);

/// Compressed rows on the host.
struct Rows {
  std::vector<u64> offsets = {0};
  std::vector<u32> indices = {};

  [[nodiscard]] std::span<const u32> row(std::size_t i) const {
    return std::span{indices}.subspan(offsets.at(i), offsets.at(i + 1) - offsets.at(i));
  }
};

Rows fetched(bf::Queue& queue, const bf::CompressedRows& rows);
void check_rows(const Rows& got, const Rows& wanted);

Rows rows_for(const std::vector<Box3f>& boxes, const Scene& scene, bool by_boxes = false);
Rows rows_for(const std::vector<Sphere3f>& spheres, const Scene& scene, bool by_boxes = false);
Rows pairs_between(const Scene& first, const Scene& second, bool by_boxes = false);
Rows pairs_within(const Scene& scene, bool by_boxes = false);

/// Also checks that `any_hit` agrees.
std::vector<RayHit> first_hits(bf::Queue& queue, const Bvh& tree, const std::vector<Ray3f>& rays,
                               const bf::RayOptions& options = {});
std::vector<ClosestPoint> closest_points(bf::Queue& queue, const Bvh& tree,
                                         const std::vector<Point3f>& points,
                                         const bf::ClosestPointOptions& options = {});

void check_hits(const std::vector<RayHit>& hits, const Scene& scene,
                const std::vector<Ray3f>& rays);
void check_closest(const std::vector<ClosestPoint>& results, const Scene& scene,
                   const std::vector<Point3f>& points);

struct Answers {
  std::vector<RayHit> hits;
  std::vector<ClosestPoint> closest;
  Rows in_boxes;
  Rows in_spheres;
};

Answers answers_of(bf::Queue& queue, const Bvh& tree, const Probes& probes, bool coherent = false);
void check_same(const Answers& got, const Answers& wanted);
void check_answers(bf::Queue& queue, const Bvh& tree, const Scene& scene, const Probes& probes);

/// Each primitive is in one leaf, with its own box, and each parent is the union of its children.
void check_nodes(bf::Queue& queue, const Bvh& tree, const Scene& scene);

/// The nodes, the answers and the pairs within.
void check_tree(bf::Queue& queue, const Bvh& tree, const Scene& scene, const Probes& probes);

}  // namespace conformance::bvh
