#include "bvh_cases.hpp"

#include <bifold/shapes.hpp>

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <memory>
#include <string_view>

#include "surface.hpp"
#include "trial.hpp"

namespace bench {
namespace {

constexpr std::size_t checked_triangle_tests = 3'000'000;
constexpr std::size_t most_bytes_for_a_triangle = 128;
constexpr std::size_t most_bytes_with_options = 176;
constexpr float near_reach = 0.005F;

/// One surface, with ever more triangles. Each level is made when it is first asked for.
class Levels {
 public:
  explicit Levels(Surface given) { levels_.push_back(std::move(given)); }

  [[nodiscard]] const Surface& given() const { return levels_.front(); }

  const Surface& with(std::size_t triangles) {
    while (levels_.back().triangles.size() < triangles)
      levels_.push_back(subdivided(levels_.back()));
    return *std::ranges::find(levels_, triangles,
                              [](const Surface& each) { return each.triangles.size(); });
  }

 private:
  std::deque<Surface> levels_;
};

/// A case's tree and queries. Answers are checked on the mesh as given, which is the same surface.
class Scene {
 public:
  Scene(bf::Queue& queue, Levels& levels, std::size_t triangle_count)
      : vertices{bf::to_device(queue, levels.with(triangle_count).vertices)},
        triangles{bf::to_device(queue, levels.with(triangle_count).triangles)},
        tree{queue, vertices, triangles},
        queue_{&queue},
        given_{&levels.given()},
        fine_{&levels.with(triangle_count)},
        bounds_{bounds_of(*given_)} {}

  [[nodiscard]] const Surface& surface() const { return *fine_; }

  [[nodiscard]] std::size_t query_count() const {
    return std::size_t{1} << (queue_->device().info().kind == bf::DeviceKind::gpu ? 22U : 16U);
  }

  [[nodiscard]] std::size_t checked_count() const {
    return std::clamp<std::size_t>(checked_triangle_tests / given_->triangles.size(), 8, 1000);
  }

  /// Uniform in the bounds.
  [[nodiscard]] std::vector<bf::Point3f> points(std::size_t count) const {
    return drawn(count, [&](u64 bits) {
      const auto part = [&](unsigned shift) {
        return static_cast<float>((bits >> shift) & 0x1fffffU) * 0x1p-21F;
      };
      const auto& [low, high] = bounds_;
      return bf::Point3f{std::lerp(low.x, high.x, part(0)), std::lerp(low.y, high.y, part(21)),
                         std::lerp(low.z, high.z, part(42))};
    });
  }

  /// Each is a vertex, moved by up to 0.005 along each axis.
  [[nodiscard]] std::vector<bf::Point3f> points_nearby(std::size_t count) const {
    return drawn(count, [&](u64 bits) {
      const auto step = [&](unsigned shift) {
        return (static_cast<float>((bits >> shift) & 0x3ffU) - 511.5F) * (near_reach / 512);
      };
      const bf::Point3f& vertex = fine_->vertices[(bits >> 32U) % fine_->vertices.size()];
      return bf::Point3f{vertex.x + step(0), vertex.y + step(10), vertex.z + step(20)};
    });
  }

  /// Each from one uniform point towards another.
  [[nodiscard]] std::vector<bf::Ray3f> rays(std::size_t count) const {
    const std::vector<bf::Point3f> ends = points(2 * count);
    std::vector<bf::Ray3f> made;
    made.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const bf::Point3f& from = ends[2 * i];
      const bf::Point3f& to = ends[(2 * i) + 1];
      made.push_back({from, {to.x - from.x, to.y - from.y, to.z - from.z}});
    }
    return made;
  }

  // Midpoints are rounded, so now and then a ray that grazes the surface fares differently.
  [[nodiscard]] bool are_right(const std::vector<bf::Ray3f>& rays,
                               const std::vector<bf::RayHit>& hits) const {
    std::size_t wrong = 0;
    for (std::size_t k = 0; k < checked_count(); ++k) {
      const std::size_t i = k * rays.size() / checked_count();
      const double t = first_t(*given_, rays[i]);
      if (std::isinf(t) ? !std::isinf(hits[i].t) : std::abs(hits[i].t - t) > 1e-3 * (1 + t))
        ++wrong;
    }
    return wrong <= 1;
  }

  [[nodiscard]] bool are_right(const std::vector<bf::Point3f>& points,
                               const std::vector<bf::ClosestPoint>& found) const {
    for (std::size_t k = 0; k < checked_count(); ++k) {
      const std::size_t i = k * points.size() / checked_count();
      if (!(std::abs(found[i].distance - distance_to(*given_, points[i])) <= allowed_error()))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool are_right(const std::vector<bf::Point3f>& points,
                               const std::vector<float>& signed_distances) const {
    for (std::size_t k = 0; k < checked_count(); ++k) {
      const std::size_t i = k * points.size() / checked_count();
      const double sign = std::abs(winding_number(*given_, points[i])) > 0.5 ? -1 : 1;
      if (!(std::abs(signed_distances[i] - (sign * distance_to(*given_, points[i]))) <=
            allowed_error()))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool tree_is_right() const {
    const std::vector<bf::Ray3f> sample = rays(checked_count());
    bf::Buffer<bf::RayHit> hits{*queue_, sample.size()};
    bf::first_hit(*queue_, tree, bf::to_device(*queue_, sample), hits);
    return tree.bounds(*queue_) == bounds_ && are_right(sample, bf::to_host(*queue_, hits));
  }

  /// Collapses every triangle.
  void spoil_tree() {
    bf::Buffer<bf::Point3f> zeros{*queue_, vertices.size()};
    bf::fill(*queue_, zeros, bf::Point3f{});
    tree.refit(*queue_, zeros);
  }

  bf::Buffer<bf::Point3f> vertices;
  bf::Buffer<std::array<u32, 3>> triangles;
  bf::Bvh tree;

 private:
  [[nodiscard]] double allowed_error() const {
    const auto& [low, high] = bounds_;
    return 1e-5 * std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
  }

  bf::Queue* queue_;
  const Surface* given_;
  const Surface* fine_;
  bf::Box3f bounds_;
};

Rows tree_case(bf::Queue& queue, const Case& self, Scene& scene, bool refits) {
  const auto rebuild = [&](bf::Queue& on) {
    scene.tree.rebuild(on, scene.vertices, scene.triangles);
  };
  Rows rows = measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { refits ? scene.tree.refit(on, scene.vertices) : rebuild(on); },
       .peers = refits ? Peers{{"rebuild", "", [&] { rebuild(queue); }}} : Peers{},
       .reset = [&] { scene.spoil_tree(); },
       .is_right = [&](bool) { return scene.tree_is_right(); },
       .copy = {},
       .scratch_allowed = 32 * self.n});
  const std::size_t bytes = scene.tree.memory_bytes() / self.n;
  if (!refits) {
    rows.front().remark = fmt::format("{} bytes a triangle{}", bytes,
                                      bytes > most_bytes_for_a_triangle ? " MISSED" : "");
  }
  return rows;
}

Rows build_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return tree_case(queue, self, scene, false);
}
Rows refit_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return tree_case(queue, self, scene, true);
}

/// A build that also makes the data which an option keeps.
Rows option_case(bf::Queue& queue, const Case& self, Scene& scene, const bf::BvhOptions& options) {
  scene.tree = bf::Bvh{queue, scene.vertices, scene.triangles, options};
  const auto is_right = [&](bool) {
    const std::vector<bf::Point3f> points = scene.points(scene.checked_count());
    bf::Buffer<float> distances{queue, points.size()};
    bf::signed_distance(queue, scene.tree, bf::to_device(queue, points), distances);
    return scene.are_right(points, bf::to_host(queue, distances));
  };
  return measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { scene.tree.rebuild(on, scene.vertices, scene.triangles); },
       .peers = {},
       .reset = [&] { scene.spoil_tree(); },
       .is_right = is_right,
       .copy = {},
       .scratch_allowed = (32 + 46) * self.n});
}

Rows for_distances_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return option_case(queue, self, scene, {.for_distances = true});
}
Rows for_signs_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return option_case(queue, self, scene, {.for_signs = true});
}

/// What a call may take for each query, and for each triangle.
struct ScratchBytes {
  std::size_t query;
  std::size_t triangle;
};

/// `summary` gives a figure by which the workload can be compared with others'.
template <class Result, class Query, class Ask, class Summary>
Rows query_case(bf::Queue& queue, const Case& self, const Scene& scene,
                const std::vector<Query>& queries, const ScratchBytes& scratch, const Ask& ask,
                const Summary& summary) {
  const bf::Buffer<Query> on_device = bf::to_device(queue, queries);
  bf::Buffer<Result> results{queue, queries.size()};
  Rows rows = measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { ask(on, scene.tree, on_device, results, {}); },
       .peers = {},
       .reset = [&] { bf::fill(queue, results, Result{}); },
       .is_right = [&](bool) { return scene.are_right(queries, bf::to_host(queue, results)); },
       .copy = {},
       .scratch_allowed = (scratch.query * queries.size()) + (scratch.triangle * self.n)});
  rows.front().remark = summary(bf::to_host(queue, results));
  return rows;
}

Rows closest_case(bf::Queue& queue, const Case& self, const Scene& scene,
                  const std::vector<bf::Point3f>& points) {
  return query_case<bf::ClosestPoint>(
      queue, self, scene, points, {17, 35}, bf::closest_point<bf::Point3f>,
      [](const std::vector<bf::ClosestPoint>& found) {
        double sum = 0;
        for (const bf::ClosestPoint& each : found) sum += each.distance;
        return fmt::format("{} points, mean distance {:.3f}", found.size(),
                           sum / static_cast<double>(found.size()));
      });
}

Rows far_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return closest_case(queue, self, scene, scene.points(scene.query_count()));
}
Rows near_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return closest_case(queue, self, scene, scene.points_nearby(scene.query_count()));
}

Rows signed_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return query_case<float>(
      queue, self, scene, scene.points(scene.query_count()), {17 + 49, 35 + 46},
      bf::signed_distance<bf::Point3f>, [](const std::vector<float>& distances) {
        const auto inside = std::ranges::count_if(distances, [](float each) { return each < 0; });
        return fmt::format(
            "{} points, {:.1f}% inside", distances.size(),
            100 * static_cast<double>(inside) / static_cast<double>(distances.size()));
      });
}

Rows rays_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return query_case<bf::RayHit>(
      queue, self, scene, scene.rays(scene.query_count()), {17, 0}, bf::first_hit<bf::Point3f>,
      [](const std::vector<bf::RayHit>& hits) {
        const auto missed = static_cast<double>(std::ranges::count(hits, bf::RayHit{}));
        return fmt::format("{} rays, {:.1f}% hit", hits.size(),
                           100 - (100 * missed / static_cast<double>(hits.size())));
      });
}

// The cases for doubles take the same mesh and queries, and check their results as floats.

using Bvh3d = bf::BasicBvh<bf::Point3d>;
using RayHit3d = bf::BasicRayHit<bf::Point3d>;
using ClosestPoint3d = bf::BasicClosestPoint<bf::Point3d>;

bf::Point3d converted(const bf::Point3f& point) { return {point.x, point.y, point.z}; }
bf::Ray3d converted(const bf::Ray3f& ray) {
  return {converted(ray.origin), converted(ray.direction)};
}
bf::RayHit converted(const RayHit3d& hit) { return {.t = static_cast<float>(hit.t)}; }
bf::ClosestPoint converted(const ClosestPoint3d& found) {
  return {.distance = static_cast<float>(found.distance)};
}

template <class T>
auto converted(const std::vector<T>& items) {
  std::vector<decltype(converted(T{}))> all(items.size());
  std::ranges::transform(items, all.begin(), [](const T& item) { return converted(item); });
  return all;
}

Rows f64_build_case(bf::Queue& queue, const Case& self, Scene& scene) {
  const auto vertices = bf::to_device(queue, converted(scene.surface().vertices));
  const std::vector<bf::Ray3f> rays = scene.rays(scene.checked_count());
  Bvh3d tree{queue, vertices, scene.triangles};
  const auto is_right = [&](bool) {
    bf::Buffer<RayHit3d> hits{queue, rays.size()};
    bf::first_hit(queue, tree, bf::to_device(queue, converted(rays)), hits);
    return scene.are_right(rays, converted(bf::to_host(queue, hits)));
  };
  Rows rows =
      measure(queue, self,
              {.ours = [&](bf::Queue& on) { tree.rebuild(on, vertices, scene.triangles); },
               .peers = {},
               .reset = [&] { tree.rebuild(queue, vertices, scene.triangles.subspan(0, 1)); },
               .is_right = is_right,
               .copy = {},
               .scratch_allowed = 40 * self.n});
  const Bvh3d largest{queue, vertices, scene.triangles, {.for_distances = true, .for_signs = true}};
  rows.front().remark =
      fmt::format("{} bytes a triangle, {} with both options{}", tree.memory_bytes() / self.n,
                  (largest.memory_bytes() + self.n - 1) / self.n,
                  largest.memory_bytes() > most_bytes_with_options * self.n ? " MISSED" : "");
  return rows;
}

template <class Result, class Query, class Ask>
Rows f64_query_case(bf::Queue& queue, const Case& self, const Scene& scene,
                    const std::vector<Query>& queries, const ScratchBytes& scratch,
                    const Ask& ask) {
  const Bvh3d tree{queue, bf::to_device(queue, converted(scene.surface().vertices)),
                   scene.triangles};
  const auto on_device = bf::to_device(queue, converted(queries));
  bf::Buffer<Result> results{queue, queries.size()};
  return measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { ask(on, tree, on_device, results, {}); },
       .peers = {},
       .reset = [&] { bf::fill(queue, results, Result{}); },
       .is_right =
           [&](bool) { return scene.are_right(queries, converted(bf::to_host(queue, results))); },
       .copy = {},
       .scratch_allowed = (scratch.query * queries.size()) + (scratch.triangle * self.n)});
}

Rows f64_closest_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return f64_query_case<ClosestPoint3d>(queue, self, scene, scene.points(scene.query_count()),
                                        {17, 35}, bf::closest_point<bf::Point3d>);
}
Rows f64_rays_case(bf::Queue& queue, const Case& self, Scene& scene) {
  return f64_query_case<RayHit3d>(queue, self, scene, scene.rays(scene.query_count()), {17, 0},
                                  bf::first_hit<bf::Point3d>);
}

}  // namespace

std::vector<Case> bvh_cases(const bf::DeviceInfo& device, const std::string& mesh_path) {
  const auto levels = std::make_shared<Levels>(surface_from(mesh_path));
  std::vector<std::size_t> sizes;
  for (const std::size_t least : {50'000U, 3'000'000U}) {
    std::size_t n = levels->given().triangles.size();
    while (n < least) n *= 4;
    if (sizes.empty() || (n != sizes.back() && device.kind == bf::DeviceKind::gpu))
      sizes.push_back(n);
  }

  std::vector<Case> cases;
  for (const auto& [name, run] : {std::pair{"bvh_build", &build_case},
                                  {"bvh_for_distances", &for_distances_case},
                                  {"bvh_for_signs", &for_signs_case},
                                  {"bvh_refit", &refit_case},
                                  {"bvh_closest", &far_case},
                                  {"bvh_closest_near", &near_case},
                                  {"bvh_signed", &signed_case},
                                  {"bvh_rays", &rays_case},
                                  {"bvh_f64_build", &f64_build_case},
                                  {"bvh_f64_closest", &f64_closest_case},
                                  {"bvh_f64_rays", &f64_rays_case}}) {
    if (std::string_view{name}.starts_with("bvh_f64") && !device.fp64) continue;
    for (const std::size_t n : sizes) {
      cases.push_back({name, n, [levels, run = run](bf::Queue& queue, const Case& self) {
                         Scene scene{queue, *levels, self.n};
                         return run(queue, self, scene);
                       }});
    }
  }
  return cases;
}

}  // namespace bench
