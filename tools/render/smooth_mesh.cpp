#include "smooth_mesh.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "vec.hpp"

namespace render {
namespace {

struct Face {
  Vec normal;
  Vec weighted_normal;  ///< By area, which keeps a flat face flat beside a fillet.
};

/// `vertex` lists all the corners that have the same position as `corner`.
Vec corner_normal(std::span<const Face> faces, std::span<const std::size_t> vertex,
                  std::size_t corner) {
  constexpr float crease_cosine = 0.77F;
  // The work is quadratic, and so many corners meet only at the hub of a fan.
  constexpr std::size_t most_smoothed = 64;
  const Vec own = faces[corner / 3].normal;
  if (vertex.size() > most_smoothed) return own;
  Vec sum{};
  for (const std::size_t other : vertex) {
    const Face& face = faces[other / 3];
    if (dot(own, face.normal) > crease_cosine) sum = sum + face.weighted_normal;
  }
  return dot(sum, sum) > 0 ? unit(sum) : own;
}

}  // namespace

SmoothMesh::SmoothMesh(std::vector<Vec> triangle_corners)
    : corners{std::move(triangle_corners)}, normals(corners.size()) {
  std::vector<Face> faces;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec weighted = cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
    faces.push_back({unit(weighted), weighted});
  }

  const auto position = [&](std::size_t i) {
    return std::tuple{corners[i].x, corners[i].y, corners[i].z};
  };
  std::vector<std::size_t> order(corners.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, position);
  for (auto first = order.begin(); first != order.end();) {
    const auto last = std::find_if(first, order.end(),
                                   [&](std::size_t i) { return position(i) != position(*first); });
    const std::span<const std::size_t> vertex{first, last};
    for (const std::size_t corner : vertex) normals[corner] = corner_normal(faces, vertex, corner);
    first = last;
  }
}

}  // namespace render
