// However a polygon is cut, its triangles' signed areas add up to it at every point. So they cover
// just the polygon if none of them is turned over. Each way of cutting here may therefore guess,
// for that check decides.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "file_error.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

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

/// A corner, and where its edges lead at a distance of 1.
struct Wedge {
  Point2d before, at, after;
  double tolerance;

  /// If the corner touches the line, its edges decide.
  [[nodiscard]] bool is_left_of(const Point2d& from, const Point2d& to) const {
    const double side = turn(from, to, at);
    if (std::abs(side) > tolerance * distance(from, to)) return side > 0;
    return turn(from, to, before) + turn(from, to, after) > 2 * side;
  }
};

/// A piece of the sweep's line that is inside the face, between two edges.
struct Interval {
  mutable Point2d from, to;            ///< Of the upper edge.
  mutable std::uint32_t upper, lower;  ///< The nodes ahead of the line at which the edges end.
  mutable std::uint32_t latest;        ///< Of the nodes that the line has passed in it.

  /// They are kept from the top down. All tie, so that each stays where it is inserted.
  bool operator<(const Interval& /*other*/) const { return false; }
  bool operator<(const Wedge& corner) const { return corner.is_left_of(from, to); }
};
using Place = std::multiset<Interval, std::less<>>::iterator;

/// What is left of a face, and the triangles that have been cut off it.
class Ring {
 public:
  /// A corner within `tolerance` of an edge is taken to touch it.
  Ring(std::span<const Point2d> points, std::span<const std::uint32_t> corners, double tolerance)
      : count_{static_cast<std::uint32_t>(points.size())}, tolerance_{tolerance} {
    nodes_.reserve(2 * points.size());  // the sweep adds some
    triangles.reserve(points.size());
    // The sweep needs the corners that touch to coincide, as nearly all do on this grid.
    const double step = std::ldexp(0.25, std::ilogb(tolerance));
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Point2d at{std::rint(points[i][0] / step) * step,
                       std::rint(points[i][1] / step) * step};
      nodes_.push_back({at, corners[i], (i + count_ - 1) % count_, (i + 1) % count_});
    }
  }

  /// Shortest diagonal first. That shapes the triangles better than the sweep, but is cubic.
  void clip_ears() {
    while (!is_done()) {
      std::pair best{std::numeric_limits<double>::infinity(), 0U};
      for (std::uint32_t v = 0; v < nodes_.size(); ++v) {
        const Corners t = around(v);
        const auto is_within = [&](const Point2d& p) {
          return std::min({turn(t[0], t[1], p), turn(t[1], t[2], p), turn(t[2], t[0], p)}) >= 0 &&
                 std::ranges::count(t, p) == 0;
        };
        if (turn(t[1], t[2], t[0]) > 0 && distance(t[0], t[2]) < best.first &&
            std::ranges::none_of(nodes_, is_within, &Node::at))
          best = {distance(t[0], t[2]), v};
      }
      if (std::isinf(best.first)) return;
      cut(best.second);
    }
  }

  /// Cuts off repeated corners and spikes of no width, which the sweep could not place. Cutting
  /// off `wide` ones too, without looking into them, is mostly right and may leave far less to do.
  void trim_spikes(bool wide) {
    std::vector<std::uint32_t> tips(nodes_.size());
    std::iota(tips.rbegin(), tips.rend(), 0U);
    while (!tips.empty() && !is_done()) {
      const std::uint32_t v = tips.back();
      tips.pop_back();
      const auto [a, b, c] = around(v);
      const double length = std::max(distance(a, b), distance(b, c));
      if (nodes_[v].next == v || distance(a, c) > length) continue;
      if ((wide ? -turn(b, c, a) : std::abs(turn(b, c, a))) > tolerance_ * length) continue;
      tips.insert(tips.end(), {nodes_[v].next, nodes_[v].previous});
      cut(v);
    }
  }

  /// After Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983), in O(n log n). A
  /// line moves across, and each corner that it passes cuts off the ears that it sees behind it.
  void sweep(double slope) {
    if (is_done()) return;
    const auto along = [&](const Point2d& p) { return p[0] + (slope * p[1]); };
    // Where corners coincide, those with both edges ahead come last, from the outermost inwards.
    std::vector<std::tuple<double, float, std::uint32_t>> events;
    events.reserve(nodes_.size());
    for (std::uint32_t v = 0; v < nodes_.size(); ++v) {
      if (nodes_[v].next == v) continue;
      const auto [a, b, c] = around(v);
      const bool opens = along(b) < std::min(along(a), along(c));
      events.emplace_back(along(b), opens ? -distance(wedge(v).before, wedge(v).after) : -3, v);
    }
    std::ranges::sort(events);
    const auto node = [&](std::size_t i) { return std::get<2>(events[i % events.size()]); };
    for (std::size_t i = 0; i < events.size(); ++i) {
      // The line meets the nodes in no order, and a large face does not fit in the cache.
      const std::size_t soon = std::max(node(i + 12), 2U) - 2;
      for (std::size_t v = soon; v < soon + 5; ++v) __builtin_prefetch(nodes_.data() + v);
      if (visit(node(i))) continue;
      // Where a bridge bends, its two corners are alike, and only one of them fits first.
      if (i + 1 == events.size() || !visit(node(i + 1)) || !visit(node(i))) return;
      ++i;
    }
  }

  /// Whether the triangles are all there, and none but slivers is turned over.
  [[nodiscard]] bool is_covered() const { return is_done() && turned_over_ < 0.01; }

  std::vector<Triangle> triangles;

 private:
  using Corners = std::array<Point2d, 3>;

  struct Node {
    Point2d at;
    std::uint32_t corner, previous, next;  ///< Its neighbours are itself, once it is cut off.
    std::uint32_t passed = 0;              ///< When the sweep did, from 1.
    Place over = {}, under = {};           ///< The intervals whose lower and upper edges end here.
  };

  [[nodiscard]] bool is_done() const { return triangles.size() + 2 == count_; }

  [[nodiscard]] Corners around(std::uint32_t v) const {
    return {nodes_[nodes_[v].previous].at, nodes_[v].at, nodes_[nodes_[v].next].at};
  }

  [[nodiscard]] Wedge wedge(std::uint32_t v) const {
    const Corners t = around(v);
    const auto towards = [&, &at = t[1]](const Point2d& p) {
      const double length = std::max(distance(at, p), 1e-150);
      return Point2d{at[0] + ((p[0] - at[0]) / length), at[1] + ((p[1] - at[1]) / length)};
    };
    return {towards(t[0]), t[1], towards(t[2]), tolerance_};
  }

  void link(std::uint32_t from, std::uint32_t to) {
    nodes_[from].next = to;
    nodes_[to].previous = from;
  }

  void cut(std::uint32_t v) {
    const auto [a, b, c] = around(v);
    if (const double area = -turn(b, c, a); area > 0)
      turned_over_ += area > tolerance_ * (distance(a, b) + distance(b, c)) ? 1 : area;
    const Node& node = nodes_[v];
    triangles.push_back({nodes_[node.previous].corner, node.corner, nodes_[node.next].corner});
    link(node.previous, node.next);
    link(v, v);
  }

  /// A corner with both edges ahead starts an interval if it is convex, and otherwise splits the
  /// one that it is in. Fails, and changes nothing, if it is in no place to do so.
  bool visit(std::uint32_t v) {
    auto below = intervals_.end();
    if (!nodes_[nodes_[v].previous].passed && !nodes_[nodes_[v].next].passed) {
      const Wedge corner = wedge(v);
      below = intervals_.lower_bound(corner);
      bool is_inside = below != intervals_.begin();
      if (is_inside) {
        const auto [from, to, ahead] = around(std::prev(below)->lower);
        is_inside = corner.is_left_of(from, to);
      }
      if (const auto [a, b, c] = around(v); is_inside == (turn(b, c, a) > 0)) return false;
      if (is_inside) split(v, below);
    }
    pass(v, below);
    return true;
  }

  /// Joins `v` to the latest node of its interval. The lower part gets copies of both.
  void split(std::uint32_t v, Place below) {
    const Interval& whole = *(nodes_[v].over = std::prev(below));
    const auto copy = static_cast<std::uint32_t>(nodes_.size());
    nodes_.insert(nodes_.end(), {nodes_[v], nodes_[whole.latest]});
    link(nodes_[v].previous, copy);
    link(copy, copy + 1);
    link(copy + 1, nodes_[whole.latest].next);
    link(whole.latest, v);
    nodes_[copy].under = intervals_.insert(below, whole);
    pass(copy, below);
  }

  void pass(std::uint32_t v, Place below) {
    const auto [at, corner, previous, next, passed, over, under] = nodes_[v];
    const bool ends_lower = nodes_[previous].passed != 0;
    const bool ends_upper = nodes_[next].passed != 0;
    const bool closes = ends_lower && ends_upper && over == under;
    for (const auto way : {&Node::previous, &Node::next}) {
      for (std::uint32_t ear = nodes_[v].*way; nodes_[ear].passed; ear = nodes_[v].*way) {
        const auto [a, b, c] = around(ear);
        const std::uint32_t beyond = nodes_[nodes_[ear].*way].passed;
        // One that is behind both its neighbours is an ear, even in a corridor of no width.
        const bool is_ear = beyond > nodes_[ear].passed || a == b || b == c || turn(b, c, a) > 0;
        if (beyond == 0 || !(closes || is_ear)) break;
        cut(ear);
      }
    }
    nodes_[v].passed = ++clock_;
    const std::uint32_t upper = ends_lower ? over->upper : previous;
    const std::uint32_t lower = ends_upper ? under->lower : next;
    if (ends_lower && ends_upper) intervals_.erase(under);
    if (closes) return;
    const auto own = ends_lower ? over : ends_upper ? under : intervals_.emplace_hint(below);
    std::tie(own->from, own->to) = std::pair{nodes_[upper].at, nodes_[nodes_[upper].next].at};
    std::tie(own->upper, own->lower, own->latest) = std::tuple{upper, lower, v};
    nodes_[upper].under = nodes_[lower].over = own;
  }

  std::uint32_t count_;
  double tolerance_;
  std::vector<Node> nodes_;
  std::multiset<Interval, std::less<>> intervals_;
  std::uint32_t clock_ = 0;
  double turned_over_ = 0;  ///< Twice the area of such slivers. A wider triangle counts as 1.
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

  // Rounding may have made the outline cross where it was meant to touch. It also upsets the order
  // along edges that lie on the sweep's line, so each attempt has its own, unlikely slope.
  constexpr std::array tolerances{1e-12, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3};
  for (std::size_t attempt = 0; attempt < tolerances.size(); ++attempt) {
    Ring ring{points, corners, tolerances[attempt]};
    const bool is_small = count <= 32;
    if (attempt == 0 && is_small) ring.clip_ears();
    ring.trim_spikes(attempt == 0 && !is_small);
    ring.sweep(std::sqrt(0.0137 + (0.377 * static_cast<double>(attempt))));
    if (!ring.is_covered()) continue;
    triangles.insert(triangles.end(), ring.triangles.begin(), ring.triangles.end());
    return;
  }
  refuse("the face crosses itself; export the mesh as triangles");
}

}  // namespace formats
