#include "winding_scenes.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace conformance::bvh {
namespace {

/// Point `i` of `4 * quarter` on the unit circle. A rational form needs no sine from the host.
std::pair<double, double> on_circle(std::uint32_t i, std::uint32_t quarter) {
  const double t = static_cast<double>(i % quarter) / quarter;
  std::pair point{(1 - (t * t)) / (1 + (t * t)), 2 * t / (1 + (t * t))};
  for (std::uint32_t turn = 0; turn < i / quarter; ++turn) point = {-point.second, point.first};
  return point;
}

Point3f within(float reach, std::mt19937_64& engine) {
  const auto next = [&] { return ((static_cast<float>(engine() >> 40U) * 0x1p-23F) - 1) * reach; };
  return {next(), next(), next()};
}

}  // namespace

Scene torus_mesh(std::uint32_t fineness) {
  const std::uint32_t rings = 8 * fineness;
  const std::uint32_t sides = 4 * fineness;
  const auto index = [&](std::uint32_t ring, std::uint32_t side) {
    return (ring % rings * sides) + (side % sides);
  };
  Scene scene;
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const auto [x, y] = on_circle(ring, rings / 4);
      const auto [out, up] = on_circle(side, sides / 4);
      const double radius = 0.625 + (0.375 * out);
      scene.vertices.push_back({static_cast<float>(x * radius), static_cast<float>(y * radius),
                                static_cast<float>(0.375 * up)});
      const std::uint32_t opposite = index(ring + 1, side + 1);
      scene.triangles.push_back({index(ring, side), index(ring + 1, side), opposite});
      scene.triangles.push_back({index(ring, side), opposite, index(ring, side + 1)});
    }
  }
  return scene;
}

Scene octahedron_mesh(float radius) {
  return {
      .vertices = {{radius, 0, 0},
                   {0, radius, 0},
                   {-radius, 0, 0},
                   {0, -radius, 0},
                   {0, 0, radius},
                   {0, 0, -radius}},
      .triangles = {
          {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {1, 0, 5}, {2, 1, 5}, {3, 2, 5}, {0, 3, 5}}};
}

Scene cut(Scene scene, const Box3f& hole) {
  const auto is_in_hole = [&](std::uint32_t vertex) {
    const Point3f p = scene.vertices[vertex];
    return p.x >= hole.low.x && p.y >= hole.low.y && p.z >= hole.low.z && p.x <= hole.high.x &&
           p.y <= hole.high.y && p.z <= hole.high.z;
  };
  std::erase_if(scene.triangles,
                [&](const Corners& corners) { return std::ranges::any_of(corners, is_in_hole); });
  return scene;
}

Scene flipped(Scene scene, std::size_t step) {
  for (std::size_t i = 0; i < scene.triangles.size(); i += step)
    std::swap(scene.triangles[i][1], scene.triangles[i][2]);
  return scene;
}

Scene joined(Scene first, const Scene& second) {
  for (const auto& [a, b, c] : second.triangles)
    first.add(second.vertices[a], second.vertices[b], second.vertices[c]);
  return first;
}

Scene unwelded(const Scene& scene, float jitter) {
  std::mt19937_64 engine{5};
  std::vector<Corners> triangles = scene.triangles;
  for (std::size_t i = triangles.size(); i > 1; --i)
    std::swap(triangles[i - 1], triangles[engine() % i]);
  Scene soup;
  for (Corners& corners : triangles) {
    std::ranges::rotate(corners, corners.begin() + static_cast<std::ptrdiff_t>(engine() % 3));
    soup.add(scene.vertices[corners[0]], scene.vertices[corners[1]], scene.vertices[corners[2]]);
  }
  for (Point3f& vertex : soup.vertices) vertex = plus(vertex, within(jitter, engine));
  return soup;
}

std::vector<Point3f> lattice_points(float reach, float step) {
  const auto most = static_cast<int>(reach / step);
  const auto at = [&](int i) { return static_cast<float>(i) * step; };
  std::vector<Point3f> points;
  for (int x = -most; x <= most; ++x) {
    for (int y = -most; y <= most; ++y)
      for (int z = -most; z <= most; ++z) points.push_back({at(x), at(y), at(z)});
  }
  return points;
}

std::vector<Point3f> points_around(const Scene& scene, std::size_t count) {
  std::mt19937_64 engine{9};
  std::vector<Point3f> points;
  while (points.size() < count) {
    if (points.size() % 2 == 0) {
      points.push_back(within(1.25F, engine));
    } else {
      const Point3f vertex = scene.vertices[engine() % scene.vertices.size()];
      points.push_back(plus(vertex, within(0.05F, engine)));
    }
  }
  return points;
}

}  // namespace conformance::bvh
