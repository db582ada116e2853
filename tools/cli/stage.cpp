#include "stage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <tuple>

namespace cli {
namespace {

std::vector<Vec> placed_corners(const formats::Mesh& mesh, const View& view) {
  // Doubles hold the extent of any mesh, and its inverse.
  using Place = std::array<double, 3>;
  std::vector<Place> places;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      const auto [x, y, z] = mesh.vertices[index];
      places.push_back(view.z_is_up ? Place{x, z, -y} : Place{x, y, z});
    }
  }
  Place low = places.front();
  Place high = low;
  for (const Place& place : places) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], place[axis]);
      high[axis] = std::max(high[axis], place[axis]);
    }
  }
  const double side = std::max(
      {high[0] - low[0], high[1] - low[1], high[2] - low[2], std::numeric_limits<double>::min()});
  const double cosine = std::cos(view.turn * std::numbers::pi / 180);
  const double sine = std::sin(view.turn * std::numbers::pi / 180);

  std::vector<Vec> corners;
  corners.reserve(places.size());
  for (const Place& place : places) {
    const double x = (place[0] - std::midpoint(low[0], high[0])) / side;
    const double y = (place[1] - low[1]) / side;
    const double z = (place[2] - std::midpoint(low[2], high[2])) / side;
    corners.push_back({static_cast<float>(cosine * x - sine * z), static_cast<float>(y),
                       static_cast<float>(sine * x + cosine * z)});
  }
  return corners;
}

/// `shared` lists the corners at one place. Weights by area keep a flat face flat beside a fillet.
void smooth(Stage& stage, std::span<const Vec> areas, std::span<const std::size_t> shared) {
  constexpr float crease_cosine = 0.77F;
  // The work is quadratic, and so many meet only at the hub of a fan.
  constexpr std::size_t most_smoothed = 64;
  for (const std::size_t corner : shared) {
    const Vec own = stage.face_normals[corner / 3];
    Vec sum;
    if (shared.size() <= most_smoothed) {
      for (const std::size_t other : shared) {
        if (dot(own, stage.face_normals[other / 3]) > crease_cosine) sum = sum + areas[other / 3];
      }
    }
    stage.corner_normals[corner] = dot(sum, sum) > 0 ? unit(sum) : own;
  }
}

}  // namespace

Stage stage_of(const formats::Mesh& mesh, const View& view) {
  Stage stage{placed_corners(mesh, view), {}, {}};
  const std::vector<Vec>& corners = stage.corners;
  std::vector<Vec> areas;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    areas.push_back(cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]));
    stage.face_normals.push_back(unit(areas.back()));
  }

  const auto place = [&](std::size_t i) {
    return std::tuple{corners[i].x, corners[i].y, corners[i].z};
  };
  std::vector<std::size_t> order(corners.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, place);
  stage.corner_normals.resize(corners.size());
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first, order.end(), [&](std::size_t i) { return place(i) != place(*first); });
    smooth(stage, areas, {first, last});
    first = last;
  }
  return stage;
}

}  // namespace cli
