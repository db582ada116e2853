#include "algorithms/fluid/floating/feelers.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "algorithms/fluid/mesh/orientation.hpp"
#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

constexpr double feelers_to_a_spacing = 2;
constexpr double most_along_edges = 0x1p20;  // a larger body has them further apart
constexpr double least_bend = 1e-3;          // a sine

bool bends(const FluidBody& body, std::span<const HalfEdge> sides) {
  if (sides.size() != 2) return true;
  const vec3d a = normal_of(body.vertices, body.triangles[sides[0].triangle()]);
  const vec3d b = normal_of(body.vertices, body.triangles[sides[1].triangle()]);
  const bool folds_back = (dot(a, b) < 0) == (sides[0].ascends != sides[1].ascends);
  return folds_back || length(cross(a, b)) >= least_bend * length(a) * length(b);
}

/// Keeps the arm that reaches farthest in each cell of a lattice, and so the body's corners.
std::vector<Feeler> thinned(std::span<const vec3d> arms, double pitch, std::uint32_t wall) {
  using Cell = std::array<double, 3>;
  std::vector<std::tuple<Cell, double, std::size_t>> places;
  places.reserve(arms.size());
  for (const vec3d& arm : arms) {
    const vec3d cell = floor(arm / pitch);
    places.emplace_back(Cell{cell.x, cell.y, cell.z}, -dot(arm, arm), places.size());
  }
  std::ranges::sort(places);
  std::vector<Feeler> feelers;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (i == 0 || std::get<0>(places[i]) != std::get<0>(places[i - 1]))
      feelers.push_back({in_single(arms[std::get<2>(places[i])]), wall});
  }
  return feelers;
}

}  // namespace

std::vector<Feeler> feelers_of(const FluidBody& body, const Solid& solid, std::uint32_t wall,
                               float spacing) {
  std::vector<vec3d> arms;
  std::vector<std::pair<vec3d, vec3d>> edges;
  double whole_length = 0;
  for_each_edge(half_edges_of(body.vertices, body.triangles), [&](std::span<const HalfEdge> sides) {
    const vec3d from = in_double(body.vertices[sides[0].ends.first]) - in_double(solid.pose.center);
    const vec3d to = in_double(body.vertices[sides[0].ends.second]) - in_double(solid.pose.center);
    const bool is_bent = bends(body, sides);
    if (is_bent || solid.kind == SolidKind::floating) arms.insert(arms.end(), {from, to});
    if (!is_bent) return;
    edges.emplace_back(from, to);
    whole_length += distance(from, to);
  });
  const double pitch = spacing / feelers_to_a_spacing;
  const double stride = std::max(pitch, whole_length / most_along_edges);
  for (const auto& [from, to] : edges) {
    const auto parts = static_cast<int>(std::ceil(distance(from, to) / stride));
    for (int part = 1; part < parts; ++part) arms.push_back(from + ((to - from) * part / parts));
  }
  return thinned(arms, pitch, wall);
}

}  // namespace bifold::detail
