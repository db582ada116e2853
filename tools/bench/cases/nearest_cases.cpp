// Every point's nearest, with the build of the tree.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "neighbor_cases.hpp"
#include "trial.hpp"

namespace bench {
namespace {

constexpr std::size_t nearest_count = 16;
constexpr std::size_t checked_queries = 8;
constexpr std::size_t cluster_count = 1000;

using Cloud = std::vector<bf::Point3f>;

/// Three numbers between 0 and 1, neither included.
std::array<double, 3> fractions_of(u64 bits) {
  const auto part = [&](unsigned shift) {
    return (static_cast<double>((bits >> shift) & 0x1fffffU) + 0.5) * 0x1p-21;
  };
  return {part(0), part(21), part(42)};
}

bf::Point3f rounded(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Cloud uniform_cloud(std::size_t n) {
  return drawn(n, [](u64 bits) {
    const auto [x, y, z] = fractions_of(bits);
    return rounded(x, y, z);
  });
}

/// Plummer spheres in the unit cube, as of stars. Their radii span three decades.
Cloud clustered_cloud(std::size_t n) {
  const Cloud centers = uniform_cloud(cluster_count);
  return drawn(n, [&](u64 bits) {
    const std::size_t cluster = mixed(bits) % cluster_count;
    const double core = 0.03 * std::pow(1e-3, static_cast<double>(cluster) / cluster_count);
    const auto [mass, height, turn] = fractions_of(bits);
    const double radius = core / std::sqrt(std::pow(mass, -2.0 / 3) - 1);
    const double across = 2 * radius * std::sqrt(height * (1 - height));
    const double angle = 2 * std::numbers::pi * turn;
    const bf::Point3f center = centers[cluster];
    return rounded(center.x + (across * std::cos(angle)), center.y + (across * std::sin(angle)),
                   center.z + (radius * ((2 * height) - 1)));
  });
}

bool row_is_right(const Cloud& points, const bf::Point3f& query, const std::vector<u32>& indices,
                  const std::vector<float>& distances) {
  std::vector<std::pair<float, u32>> best;
  for (u32 i = 0; i < points.size(); ++i) {
    const float x = points[i].x - query.x;
    if (best.size() == nearest_count && x * x > best.back().first) continue;
    const float y = points[i].y - query.y;
    const float z = points[i].z - query.z;
    const std::pair rank{std::fma(z, z, std::fma(y, y, x * x)), i};
    best.insert(std::ranges::upper_bound(best, rank), rank);
    if (best.size() > nearest_count) best.pop_back();
  }
  return std::ranges::equal(indices, best, {}, {}, [](const auto& rank) { return rank.second; }) &&
         std::ranges::equal(distances, best, {}, {},
                            [](const auto& rank) { return std::sqrt(rank.first); });
}

Rows nearest_case(bf::Queue& queue, const Case& self, Cloud (*draw)(std::size_t)) {
  const Cloud points = draw(self.n);
  const bf::Buffer<bf::Point3f> on_device = bf::to_device(queue, points);
  bf::Buffer<u32> indices{queue, self.n * nearest_count};
  bf::Buffer<float> distances{queue, self.n * nearest_count};
  const auto is_right = [&](bool) {
    return std::ranges::all_of(numbers_below(checked_queries), [&](std::size_t sample) {
      const std::size_t i = sample * (self.n - 1) / (checked_queries - 1);
      return row_is_right(points, points[i],
                          bf::to_host(queue, indices.subspan(i * nearest_count, nearest_count)),
                          bf::to_host(queue, distances.subspan(i * nearest_count, nearest_count)));
    });
  };
  bf::Bvh cloud;
  Rows rows = measure(queue, self,
                      {.ours =
                           [&](bf::Queue& on) {
                             cloud.rebuild_points(on, on_device);
                             bf::k_nearest(on, cloud, on_device, nearest_count, indices, distances);
                           },
                       .peers = {},
                       .reset =
                           [&] {
                             bf::fill(queue, indices, 0);
                             bf::fill(queue, distances, 0);
                           },
                       .is_right = is_right,
                       .copy = {},
                       .scratch_allowed = (88 + 32) * self.n});
  rows.front().remark = fmt::format("{} bytes a point", cloud.memory_bytes() / self.n);
  return rows;
}

}  // namespace

std::vector<Case> nearest_cases(const bf::DeviceInfo& device) {
  std::vector cases{with("nearest_16", nearest_case, uniform_cloud),
                    with("nearest_16_clustered", nearest_case, clustered_cloud)};
  for (Case& each : cases) each.n = device.kind == bf::DeviceKind::gpu ? 10'000'000 : 30'000;
  return cases;
}

}  // namespace bench
