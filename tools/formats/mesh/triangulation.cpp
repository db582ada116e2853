// However a polygon is cut, its triangles' signed areas add up to it at every point. So they cover
// just the polygon if none of them is turned over. That is all that a fan or a sweep needs. The
// rest go through ear clipping, with the least tolerance that never runs out of ears.

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "file_error.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

/// Ear clipping makes better shaped triangles than a sweep, but is quadratic at worst.
constexpr std::size_t least_swept_corners = 256;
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

/// The corner before, the corner itself, and the one after.
using Wedge = std::array<Point2d, 3>;

/// A piece of a sweep's line that is inside the face, between two edges.
struct Interval {
  mutable Point2d from, to;            ///< Of the upper edge.
  mutable std::uint32_t upper, lower;  ///< The nodes ahead of the line at which the edges end.
  mutable std::uint32_t latest;        ///< Of the nodes that the line has passed in it.

  /// They are kept from the top down. All tie, so that each stays where it is inserted.
  bool operator<(const Interval& /*other*/) const { return false; }
  bool operator<(const Wedge& corner) const {
    const auto side = [&](std::size_t i) { return turn(from, to, corner[i]); };
    return side(1) != 0 ? side(1) > 0 : std::pair{side(0), side(2)} >= std::pair{0.0, 0.0};
  }
};
using Place = std::multiset<Interval, std::less<>>::iterator;

/// What is left of a face, and the triangles that have been cut off it.
struct Ring {
  struct Node {
    Point2d at;
    std::uint32_t corner, previous, next;  ///< The next is itself, once it is cut off.
    bool is_passed = false;                ///< By a sweep.
    Place over = {}, under = {};           ///< The intervals whose lower and upper edges end here.
  };

  explicit Ring(std::span<const Point2d> points) {
    nodes.reserve(2 * points.size());  // a sweep adds some
    for (std::uint32_t i = 0, count = static_cast<std::uint32_t>(points.size()); i < count; ++i)
      nodes.push_back({points[i], i, (i + count - 1) % count, (i + 1) % count});
  }

  [[nodiscard]] Wedge wedge(std::uint32_t v) const {
    return {nodes[nodes[v].previous].at, nodes[v].at, nodes[nodes[v].next].at};
  }

  void link(std::uint32_t from, std::uint32_t to) {
    nodes[from].next = to;
    nodes[to].previous = from;
  }

  void cut(std::uint32_t v) {
    Node& node = nodes[v];
    triangles.push_back({nodes[node.previous].corner, node.corner, nodes[node.next].corner});
    link(node.previous, std::exchange(node.next, v));
  }

  std::vector<Node> nodes;
  std::vector<Triangle> triangles;
};

/// The sweep of Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983), in O(n log n).
/// A line moves along x, and each corner that it passes cuts off the ears that it sees behind it.
class Sweep : public Ring {
 public:
  /// Cuts off repeated corners. If it `trims`, it also cuts off spikes without looking into them,
  /// which is mostly right, and may leave far less to sweep.
  Sweep(std::span<const Point2d> points, bool trims) : Ring{points} {
    for (std::uint32_t v = 1; v < nodes.size(); ++v) {
      for (std::uint32_t tip = v - 1; tip < v; tip = nodes[v].previous) {
        const auto [a, b, c] = wedge(tip);
        const bool is_sharp = distance(a, c) < std::max(distance(a, b), distance(b, c));
        if (!(a == b || b == c || (trims && is_sharp && turn(b, c, a) > 0))) break;
        cut(tip);
      }
    }
  }

  /// Fails if the outline crosses itself, and perhaps if it only touches itself.
  bool run() {
    const std::size_t count = nodes.size();
    std::vector<std::tuple<double, double, Event, std::uint32_t>> events;
    for (std::uint32_t v = 0; v < count; ++v) {
      const auto [a, b, c] = wedge(v);
      const Event event = std::min(a, c) <= b ? other : turn(b, c, a) > 0 ? starts : splits;
      if (nodes[v].next != v) events.emplace_back(b[0], b[1], event, v);
    }
    std::ranges::sort(events);
    for (const auto& [x, y, event, v] : events) {
      const auto below = event == other ? intervals_.end() : intervals_.lower_bound(wedge(v));
      if (event == splits && below == intervals_.begin()) return false;
      if (event == splits) split(v, below);
      pass(v, below);
    }
    return triangles.size() == count - 2 && std::ranges::all_of(triangles, [&](auto& t) {
             return turn(nodes[t[0]].at, nodes[t[1]].at, nodes[t[2]].at) > -1e-14;
           });
  }

 private:
  /// A corner with both neighbours ahead of it starts an interval if it is convex, or else splits
  /// one. The ends of a bridge coincide, and are passed in this order.
  enum Event { other, splits, starts };

  /// Joins `v` to the latest node of its interval. The lower part gets copies of both.
  void split(std::uint32_t v, Place below) {
    const Interval& whole = *(nodes[v].over = std::prev(below));
    const auto copy = static_cast<std::uint32_t>(nodes.size());
    nodes.insert(nodes.end(), {nodes[v], nodes[whole.latest]});
    link(nodes[v].previous, copy);
    link(copy, copy + 1);
    link(copy + 1, nodes[whole.latest].next);
    link(whole.latest, v);
    nodes[copy].under = intervals_.insert(below, whole);
    pass(copy, below);
  }

  void pass(std::uint32_t v, Place below) {
    const auto [at, corner, previous, next, is_passed, over, under] = nodes[v];
    const bool ends_lower = nodes[previous].is_passed;
    const bool ends_upper = nodes[next].is_passed;
    const bool closes = ends_lower && ends_upper && over == under;
    for (const auto way : {&Node::previous, &Node::next}) {
      for (std::uint32_t ear = nodes[v].*way; nodes[ear].is_passed; ear = nodes[v].*way) {
        const auto [a, b, c] = wedge(ear);
        if (!nodes[nodes[ear].*way].is_passed || !(closes || turn(b, c, a) > 0)) break;
        cut(ear);
      }
    }
    nodes[v].is_passed = true;
    const std::uint32_t upper = ends_lower ? over->upper : previous;
    const std::uint32_t lower = ends_upper ? under->lower : next;
    if (ends_lower && ends_upper) intervals_.erase(under);
    if (closes) return;
    const auto own = ends_lower ? over : ends_upper ? under : intervals_.emplace_hint(below);
    std::tie(own->from, own->to) = std::pair{nodes[upper].at, nodes[nodes[upper].next].at};
    std::tie(own->upper, own->lower, own->latest) = std::tuple{upper, lower, v};
    nodes[upper].under = nodes[lower].over = own;
  }

  std::multiset<Interval, std::less<>> intervals_;
};

/// A triangle that turns left.
struct Ear {
  Wedge at;
  double tolerance;
  Point3d lengths{distance(at[0], at[1]), distance(at[1], at[2]), distance(at[2], at[0])};

  /// How far `point` is on the inner side of a side's line.
  [[nodiscard]] double depth(std::size_t side, const Point2d& point) const {
    return turn(at[side], at[(side + 1) % 3], point) / lengths[side];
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

class EarClipper : public Ring {
 public:
  EarClipper(std::span<const Point2d> points, double tolerance)
      : Ring{points}, tolerance_{tolerance} {
    for (std::uint32_t v = 0; v < nodes.size(); ++v) {
      by_column_.insert({column_of(nodes[v].at[0]), nodes[v].at[1], v});
      enqueue(v, 0);
    }
  }

  /// Fails if it runs out of ears.
  bool run() {
    while (triangles.size() + 2 < nodes.size() && !candidates_.empty()) {
      const auto [failures, diagonal, v] = candidates_.extract(candidates_.begin()).value();
      if (is_ear(v, failures > 0)) {
        cut(v);
        by_column_.erase({column_of(nodes[v].at[0]), nodes[v].at[1], v});
        for (const std::size_t neighbour : {0U, 2U}) enqueue(triangles.back()[neighbour], 0);
      } else if (failures < 3) {
        // Clipping elsewhere may free it, where the outline touches itself.
        enqueue(v, failures + 1);
      }
    }
    return triangles.size() + 2 == nodes.size();
  }

 private:
  /// How often it was no ear, the diagonal's length, and the corner. The least is tried first.
  using Candidate = std::tuple<int, double, std::uint32_t>;

  void enqueue(std::uint32_t v, int failures) {
    candidates_.erase(keys_[v]);
    keys_[v] = {failures, distance(wedge(v)[0], wedge(v)[2]), v};
    candidates_.insert(keys_[v]);
  }

  [[nodiscard]] int column_of(double x) const { return static_cast<int>(x * columns_); }

  /// Whether `test` holds for a corner that is within the bounds of the ear.
  [[nodiscard]] bool any_near(const Ear& ear, const auto& test) const {
    const auto [west, east] = std::minmax({ear.at[0][0], ear.at[1][0], ear.at[2][0]});
    const auto [south, north] = std::minmax({ear.at[0][1], ear.at[1][1], ear.at[2][1]});
    for (int x = column_of(west - tolerance_); x <= column_of(east + tolerance_); ++x) {
      for (auto at = by_column_.lower_bound({x, south - tolerance_, 0});
           at != by_column_.end() && *at <= std::tuple{x, north + tolerance_, ~0U}; ++at)
        if (test(std::get<2>(*at))) return true;
    }
    return false;
  }

  /// A lenient test also passes slivers, and triangles that another corner only touches.
  [[nodiscard]] bool is_ear(std::uint32_t v, bool is_lenient) const {
    const Ear ear{wedge(v), tolerance_};
    const auto& [a, b, c] = ear.at;
    if (std::abs(turn(a, b, c)) <= tolerance_ * max_norm(ear.lengths))
      return is_lenient || ear.lengths[2] <= std::max(ear.lengths[0], ear.lengths[1]);
    return turn(a, b, c) > 0 && !any_near(ear, [&](std::uint32_t other) {
             if (other == v || other == nodes[v].previous || other == nodes[v].next) return false;
             const auto depth = [&](std::size_t side) { return ear.depth(side, nodes[other].at); };
             if (std::min({depth(0), depth(1), depth(2)}) < -tolerance_) return false;
             const auto [before, point, after] = wedge(other);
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
    for (const Node& from : nodes) {
      const Point2d& to = nodes[from.next].at;
      if ((from.at[1] > centre[1]) != (to[1] > centre[1]))
        inside ^= (turn(from.at, to, centre) > 0) == (to[1] > from.at[1]);
    }
    return inside;
  }

  double tolerance_;
  double columns_ = std::sqrt(static_cast<double>(nodes.size())) / 4;
  std::set<std::tuple<int, double, std::uint32_t>> by_column_;  ///< A column, a y and a corner.
  std::vector<Candidate> keys_{nodes.size(), {-1, 0, 0}};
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

  const auto add_if_cut = [&](auto ring) {
    if (!ring.run()) return false;
    for (const auto [a, b, c] : ring.triangles)
      triangles.push_back({corners[a], corners[b], corners[c]});
    return true;
  };
  for (const bool trims : {true, false})
    if (count >= least_swept_corners && add_if_cut(Sweep{points, trims})) return;
  if (count > most_clipped_corners)
    refuse("a face of over ", most_clipped_corners, " corners must not touch or cross itself");
  // Rounding may have made the outline cross where it was meant to touch.
  for (const double tolerance : {1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3})
    if (tolerance * static_cast<double>(count) <= 0.1 && add_if_cut(EarClipper{points, tolerance}))
      return;
  refuse("the face crosses itself; export the mesh as triangles");
}

}  // namespace formats
