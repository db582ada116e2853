// However a polygon is cut, its triangles' signed areas add up to it at every point. So they cover
// just the polygon if none of them is turned over. That is all that a fan needs. Other polygons go
// through ear clipping, with the least tolerance that never runs out of ears.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <tuple>

#include "file_error.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

/// Ear clipping is nearly linear for drawn shapes, but quadratic at worst.
constexpr std::size_t most_clipped_corners = 100'000;

using Point2d = std::array<double, 2>;

/// Twice the triangle's area, which is positive if it turns left.
double turn(const Point2d& a, const Point2d& b, const Point2d& c) {
  return ((b[0] - a[0]) * (c[1] - a[1])) - ((b[1] - a[1]) * (c[0] - a[0]));
}

double distance(const Point2d& a, const Point2d& b) {
  return std::sqrt(((b[0] - a[0]) * (b[0] - a[0])) + ((b[1] - a[1]) * (b[1] - a[1])));
}

double max_norm(const Point3d& v) {
  return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
}

/// The face as it is seen along its normal, turning left and about 1 across.
std::vector<Point2d> flattened(std::span<const Point3d> vertices,
                               std::span<const std::uint32_t> corners) {
  const auto offset = [&](std::size_t i) {
    const Point3d& from = vertices[corners[0]];
    const Point3d& to = vertices[corners[i]];
    return Point3d{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  };
  Point3d normal{};
  Point3d largest{0, 0, std::numeric_limits<double>::min()};
  double size = std::numeric_limits<float>::denorm_min();
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const Point3d a = offset(i - 1);
    const Point3d b = offset(i);
    Point3d area{};
    for (std::size_t k = 0; k < 3; ++k) {
      area[k] = (a[(k + 1) % 3] * b[(k + 2) % 3]) - (a[(k + 2) % 3] * b[(k + 1) % 3]);
      normal[k] += area[k];
    }
    if (max_norm(area) > max_norm(largest)) largest = area;
    size = std::max(size, max_norm(b));
  }
  // The halves of a figure of eight cancel out.
  if (max_norm(normal) <= 1e-9 * max_norm(largest)) normal = largest;

  std::size_t z = 0;
  while (std::abs(normal[z]) != max_norm(normal)) ++z;
  const std::size_t x = (z + (normal[z] > 0 ? 1 : 2)) % 3;
  const std::size_t y = 3 - x - z;
  const double scale = std::ldexp(1, -std::ilogb(size));  // a power of two rounds nothing
  std::vector<Point2d> points(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point3d p = offset(i);
    points[i] = {scale * (p[x] - (p[z] * (normal[x] / normal[z]))),
                 scale * (p[y] - (p[z] * (normal[y] / normal[z])))};
  }
  return points;
}

/// A triangle that turns left.
struct Ear {
  std::array<Point2d, 3> at;
  double tolerance;
  Point2d low{std::min({at[0][0], at[1][0], at[2][0]}), std::min({at[0][1], at[1][1], at[2][1]})};
  Point2d high{std::max({at[0][0], at[1][0], at[2][0]}), std::max({at[0][1], at[1][1], at[2][1]})};
  Point3d lengths{distance(at[0], at[1]), distance(at[1], at[2]), distance(at[2], at[0])};

  /// How far `point` is on the inner side of a side's line.
  [[nodiscard]] double depth(std::size_t side, const Point2d& point) const {
    return turn(at[side], at[(side + 1) % 3], point) / lengths[side];
  }

  /// Whether the box from `from` to `to` may touch it.
  [[nodiscard]] bool is_near(const Point2d& from, const Point2d& to) const {
    for (std::size_t axis = 0; axis < 2; ++axis)
      if (from[axis] > high[axis] + tolerance || to[axis] < low[axis] - tolerance) return false;
    for (std::size_t side = 0; side < 3; ++side) {
      const Point2d& end = at[(side + 1) % 3];
      const Point2d deepest{(end[1] > at[side][1] ? from : to)[0],
                            (end[0] > at[side][0] ? to : from)[1]};
      if (depth(side, deepest) < -tolerance) return false;
    }
    return true;
  }

  /// Whether the segment goes into it.
  [[nodiscard]] bool is_entered(const Point2d& from, const Point2d& to) const {
    double enters = 0;
    double leaves = 1;
    for (std::size_t side = 0; side < 3; ++side) {
      const double start = depth(side, from) - tolerance;
      const double end = depth(side, to) - tolerance;
      if (start <= 0 && end <= 0) return false;
      if (start < 0) enters = std::max(enters, start / (start - end));
      if (end < 0) leaves = std::min(leaves, start / (start - end));
    }
    return enters < leaves;
  }
};

/// Of a k-d tree of corners. A range of nodes is a subtree, with its root in the middle.
struct Node {
  std::uint32_t corner;
  Point2d low, high;     ///< Of the subtree.
  std::size_t left = 1;  ///< Of its corners, that are not clipped.
};

/// Each node starts with the bounds of its corner alone.
void build_tree(std::span<Node> nodes) {  // NOLINT(misc-no-recursion): it halves the range
  if (nodes.size() < 2) return;
  const auto [west, east] = std::ranges::minmax(nodes, {}, [](auto& n) { return n.low[0]; });
  const auto [south, north] = std::ranges::minmax(nodes, {}, [](auto& n) { return n.low[1]; });
  const std::size_t axis = north.low[1] - south.low[1] > east.low[0] - west.low[0] ? 1 : 0;
  const std::size_t half = nodes.size() / 2;
  std::ranges::nth_element(nodes, nodes.first(half).end(), {},
                           [&](auto& n) { return n.low[axis]; });
  nodes[half] = {nodes[half].corner, {west.low[0], south.low[1]}, {east.low[0], north.low[1]}};
  nodes[half].left = nodes.size();
  build_tree(nodes.first(half));
  build_tree(nodes.subspan(half + 1));
}

/// Whether `test` holds for a corner. It gets all that are near the ear, and some others.
// NOLINTNEXTLINE(misc-no-recursion): it halves the range
bool any_near(std::span<const Node> nodes, const Ear& ear, const auto& test) {
  const std::size_t half = nodes.size() / 2;
  return !nodes.empty() && nodes[half].left > 0 && ear.is_near(nodes[half].low, nodes[half].high) &&
         (test(nodes[half].corner) || any_near(nodes.first(half), ear, test) ||
          any_near(nodes.subspan(half + 1), ear, test));
}

class EarClipper {
 public:
  EarClipper(std::span<const Point2d> points, double tolerance)
      : points_{points}, tolerance_{tolerance} {
    const auto count = static_cast<std::uint32_t>(points.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      tree_.push_back({i, points[i], points[i]});
      links_.push_back({(i + count - 1) % count, (i + 1) % count});
      enqueue(i, 0);
    }
    build_tree(tree_);
    for (const Node& node : tree_) links_[node.corner].node = &node;
  }

  /// Cuts off the next triangle, unless there is no ear.
  std::optional<Triangle> clip() {
    while (!candidates_.empty()) {
      const auto [failures, diagonal, b] = candidates_.extract(candidates_.begin()).value();
      const Triangle corners{links_[b].previous, b, links_[b].next};
      if (is_ear(corners, failures > 0)) {
        remove(corners);
        return corners;
      }
      // Clipping elsewhere may free it, where the outline touches itself.
      if (failures < 3) enqueue(b, failures + 1);
    }
    return std::nullopt;
  }

 private:
  /// How often it was no ear, the diagonal's length, and the corner. The least is tried first.
  using Candidate = std::tuple<int, double, std::uint32_t>;

  struct Link {
    std::uint32_t previous, next;  ///< The next is itself, once it is clipped.
    Candidate key = {-1, 0, 0};
    const Node* node = nullptr;
  };

  void enqueue(std::uint32_t corner, int failures) {
    Link& link = links_[corner];
    candidates_.erase(link.key);
    link.key = {failures, distance(points_[link.previous], points_[link.next]), corner};
    candidates_.insert(link.key);
  }

  void remove(const Triangle& ear) {
    const auto [a, b, c] = ear;
    links_[a].next = c;
    links_[b].next = b;
    links_[c].previous = a;
    for (const std::uint32_t neighbour : {a, c}) enqueue(neighbour, 0);
    for (std::span<Node> nodes = tree_; !nodes.empty();) {
      const std::size_t half = nodes.size() / 2;
      --nodes[half].left;
      if (links_[b].node == &nodes[half]) break;
      nodes = links_[b].node < &nodes[half] ? nodes.first(half) : nodes.subspan(half + 1);
    }
  }

  /// A lenient test also passes slivers, and triangles that another corner only touches.
  [[nodiscard]] bool is_ear(const Triangle& corners, bool is_lenient) const {
    const Ear ear{{points_[corners[0]], points_[corners[1]], points_[corners[2]]}, tolerance_};
    const auto& [a, b, c] = ear.at;
    if (std::abs(turn(a, b, c)) <= tolerance_ * max_norm(ear.lengths))
      return is_lenient || ear.lengths[2] <= std::max(ear.lengths[0], ear.lengths[1]);
    return turn(a, b, c) > 0 && !any_near(tree_, ear, [&](std::uint32_t other) {
             const Point2d& point = points_[other];
             const Point2d& before = points_[links_[other].previous];
             const Point2d& after = points_[links_[other].next];
             if (std::ranges::count(corners, other) > 0 || links_[other].next == other ||
                 !ear.is_near(point, point))
               return false;
             if (ear.is_entered(before, point) || ear.is_entered(point, after)) return true;
             if (!is_lenient) return point != ear.at[0] && point != ear.at[2];
             // Where the outline returns along both sides, the ear may be outside the face.
             return point == ear.at[1] && std::abs(ear.depth(0, after)) <= tolerance_ &&
                    std::abs(ear.depth(1, before)) <= tolerance_ && !holds_centre(ear);
           });
  }

  /// By the crossings of a ray.
  [[nodiscard]] bool holds_centre(const Ear& ear) const {
    const Point2d centre{(ear.at[0][0] + ear.at[1][0] + ear.at[2][0]) / 3,
                         (ear.at[0][1] + ear.at[1][1] + ear.at[2][1]) / 3};
    bool inside = false;
    for (std::size_t corner = 0; corner < points_.size(); ++corner) {
      const Point2d& from = points_[corner];
      const Point2d& to = points_[links_[corner].next];
      if ((from[1] > centre[1]) != (to[1] > centre[1]))
        inside ^= (turn(from, to, centre) > 0) == (to[1] > from[1]);
    }
    return inside;
  }

  std::span<const Point2d> points_;
  double tolerance_;
  std::vector<Node> tree_;
  std::vector<Link> links_;
  std::set<Candidate> candidates_;
};

/// Of the triangles in the fan from the corner `hub`.
double least_turn(std::span<const Point2d> points, std::size_t hub) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = hub + 1; i + 1 < hub + points.size(); ++i)
    least = std::min(least, turn(points[hub], points[i], points[(i + 1) % points.size()]));
  return least;
}

}  // namespace

void triangulate(std::span<const Point3d> vertices, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& triangles) {
  const std::size_t count = corners.size();
  const auto add_fan = [&](std::size_t hub) {
    for (std::size_t i = hub + 1; i + 1 < hub + count; ++i)
      triangles.push_back({corners[hub], corners[i], corners[(i + 1) % count]});
  };
  if (count <= 3) return add_fan(0);
  const std::vector<Point2d> points = flattened(vertices, corners);
  const double least = least_turn(points, 0);
  if (count == 4) return add_fan(least < -1e-12 && least_turn(points, 1) > least ? 1 : 0);
  if (least > 0) return add_fan(0);

  if (count > most_clipped_corners)
    refuse("a face that is not convex may have ", most_clipped_corners, " corners, not ", count);
  // Rounding may have made the outline cross where it was meant to touch.
  const std::size_t before = triangles.size();
  for (const double tolerance : {1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3}) {
    if (tolerance * static_cast<double>(count) > 0.1) break;
    triangles.resize(before);
    for (EarClipper clipper{points, tolerance};
         const std::optional<Triangle> ear = clipper.clip();) {
      triangles.push_back({corners[(*ear)[0]], corners[(*ear)[1]], corners[(*ear)[2]]});
      if (triangles.size() == before + count - 2) return;
    }
  }
  refuse("the face crosses itself; export the mesh as triangles");
}

}  // namespace formats
