// Triangles against the faces that they came from: by area, and by rays across the face's plane.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "file_error.hpp"
#include "outlines.hpp"
#include "tools/formats/mesh/mesh_readers.hpp"

namespace {

using formats::Point3d;
using formats::Triangle;
using Point = Outline::value_type;

/// Puts a face's plane in space.
using Placement = Point3d (*)(Point);

Point3d on_floor(Point p) { return {p[0], p[1], 0}; }

Point3d on_slope(Point p) {
  return {(0.6123724 * p[0]) - (0.7391989 * p[1]), (0.3535534 * p[0]) + (0.5732233 * p[1]),
          (0.7071068 * p[0]) + (0.3535534 * p[1])};
}

/// As most exporters write it, which leaves no three corners quite in line.
Point3d on_slope_to_six_decimals(Point p) {
  Point3d place = on_slope(p);
  for (double& x : place) x = std::round(x * 1e6) / 1e6;
  return place;
}

Point3d in_a_survey(Point p) {
  const auto [x, y, z] = on_slope(p);
  return {500'000 + x, 5'400'000 + y, 300 + z};
}

constexpr std::array<Placement, 4> placements{on_floor, on_slope, on_slope_to_six_decimals,
                                              in_a_survey};

double area_of(const Outline& outline) {
  double twice = 0;
  for (std::size_t i = 0, j = outline.size() - 1; i < outline.size(); j = i++)
    twice += (outline[j][0] - outline[i][0]) * (outline[j][1] + outline[i][1]);
  return twice / 2;
}

/// By the even-odd rule.
bool is_hit(const Outline& outline, Point ray) {
  bool inside = false;
  for (std::size_t i = 0, j = outline.size() - 1; i < outline.size(); j = i++) {
    const auto [from, to] = std::pair{outline[j], outline[i]};
    if ((from[1] > ray[1]) == (to[1] > ray[1])) continue;
    inside ^= ray[0] < std::lerp(from[0], to[0], (ray[1] - from[1]) / (to[1] - from[1]));
  }
  return inside;
}

std::vector<Triangle> triangles_of(const std::vector<Point3d>& vertices) {
  std::vector<std::uint32_t> corners(vertices.size());
  std::iota(corners.begin(), corners.end(), 0U);
  std::vector<Triangle> triangles;
  formats::triangulate(vertices, corners, triangles);
  return triangles;
}

std::vector<Triangle> triangles_of(const Outline& outline, Placement place = on_floor) {
  std::vector<Point3d> vertices(outline.size());
  std::ranges::transform(outline, vertices.begin(), place);
  return triangles_of(vertices);
}

std::string text_of(const Outline& outline) {
  std::string text;
  for (const auto [x, y] : outline) text += formats::message('{', x, ", ", y, "}, ");
  return text;
}

void check_cover(const Outline& outline, Placement place, std::mt19937& engine) {
  INFO(text_of(outline));
  const double area = area_of(outline);
  std::vector<Outline> pieces;
  double covered = 0;
  double turned_over = 0;
  for (const auto [a, b, c] : triangles_of(outline, place)) {
    const double piece = area_of(pieces.emplace_back(Outline{outline[a], outline[b], outline[c]}));
    (piece * area > 0 ? covered : turned_over) += std::abs(piece);
  }
  REQUIRE_EQ(pieces.size(), outline.size() - 2);
  REQUIRE_LE(turned_over, 1e-9);
  REQUIRE_LE(std::abs(covered - std::abs(area)), 1e-9);
  for (int i = 0; i < 8; ++i) {
    const Point near = outline[engine() % outline.size()];
    const auto offset = [&] { return (static_cast<double>(engine()) * 0x1p-31) - 1; };
    const Point ray{near[0] + offset(), near[1] + offset()};
    const auto hits = std::ranges::count_if(pieces, [&](auto& p) { return is_hit(p, ray); });
    REQUIRE_EQ(hits, is_hit(outline, ray) ? 1 : 0);
  }
}

void check_every_order(Outline outline, Placement place, std::mt19937& engine) {
  for (int way = 0; way < 2; ++way, std::ranges::reverse(outline)) {
    for (std::size_t start = 0; start < outline.size(); ++start) {
      check_cover(outline, place, engine);
      std::ranges::rotate(outline, outline.begin() + 1);
    }
  }
}

TEST_CASE("drawn faces are covered in every corner order") {
  const std::vector<Outline> drawn{
      // an L, whose notch lies on the diagonal between two other corners
      {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}},
      // a dart, and a triangle with a straight or a repeated corner
      {{0, 0}, {2, 1}, {4, 0}, {2, 3}},
      {{0, 0}, {1, 0}, {2, 0}, {1, 1}},
      {{0, 0}, {2, 0}, {2, 0}, {1, 1}},
      // a wall with a doorway, and a window on a slanting bridge
      {{0, 0},
       {1, 0},
       {1, 2},
       {2, 2},
       {2, 0},
       {6, 0},
       {6, 3},
       {5, 2},
       {5, 1},
       {3, 1},
       {3, 2},
       {5, 2},
       {6, 3},
       {0, 3}},
      // a notch whose tip touches the opposite edge, and then its corner
      {{0, 0}, {7, 0}, {7, 3}, {4, 3}, {3, 0}, {2, 3}, {0, 3}},
      {{0, 0}, {7, 0}, {7, 3}, {4, 3}, {0, 0}, {2, 3}, {0, 3}},
      // a tip that touches an edge from outside
      {{0, 0}, {7, 0}, {7, 5}, {2, 5}, {3, 1}, {4, 4}, {6, 4}, {6, 1}, {0, 1}},
      // a doorway whose sill runs back along the floor's line
      {{0, 0}, {5, 0}, {5, 3}, {3, 2}, {3, 0}, {2, 0}, {2, 2}, {3, 2}, {5, 3}, {0, 3}},
      // spikes of no width, inwards and outwards
      {{0, 0}, {4, 0}, {4, 2}, {6, 2}, {4, 2}, {4, 4}, {2, 2}, {1, 3}, {2, 2}, {4, 4}, {0, 4}}};
  std::mt19937 engine;
  for (const Outline& outline : drawn)
    for (const Placement place : placements) check_every_order(outline, place, engine);
}

TEST_CASE("squares with holes, islands and bridges are covered in every corner order") {
  std::mt19937 engine;
  for (std::size_t i = 0; i < 240; ++i) {
    const int side = 2 + static_cast<int>(i % 5);
    check_every_order(bridged_squares(engine, side), placements[i % placements.size()], engine);
  }
}

TEST_CASE("bent bridges to holes and to islands are covered in every corner order") {
  std::mt19937 engine;
  for (const Placement place : placements)
    check_every_order(plate_with_islands(engine, 90), place, engine);
}

TEST_CASE("faces are covered though the corners that should coincide differ by rounding") {
  const Placement shaken = [](Point p) {
    static std::mt19937 noise;
    Point3d place = on_slope(p);
    for (double& x : place) x += 1e-7 * 0x1p-32 * static_cast<double>(noise());
    return place;
  };
  std::mt19937 engine;
  check_every_order(plate_with_islands(engine, 90), shaken, engine);
  for (int i = 0; i < 100; ++i) check_cover(bridged_squares(engine, 6), shaken, engine);
}

TEST_CASE("stars are covered in every corner order") {
  std::mt19937 engine;
  for (int corners = 4; corners < 40; ++corners)
    check_every_order(star(engine, corners), on_slope, engine);
}

TEST_CASE("faces of hundreds of corners are covered, however they lie") {
  std::mt19937 engine;
  for (int i = 0; i < 12; ++i) {
    for (Outline outline : {bridged_squares(engine, 12), star(engine, 300), comb(engine, 300),
                            spiral(engine, 300), perforated_plate(engine, 300)}) {
      for (const Placement place : {on_floor, on_slope}) {
        std::ranges::rotate(outline, outline.begin() + (std::ssize(outline) * i / 12));
        std::ranges::reverse(outline);
        check_cover(outline, place, engine);
      }
    }
  }
}

TEST_CASE("faces of over 100,000 corners are covered") {
  std::mt19937 engine;
  for (const auto shape : {star, comb, spiral, perforated_plate})
    check_cover(shape(engine, 102'000), on_slope, engine);
}

TEST_CASE("a face of over 100,000 corners may touch itself everywhere, and be rounded") {
  std::mt19937 engine;
  const Outline outline = plate_with_islands(engine, 102'000);
  REQUIRE_GT(outline.size(), 100'000);
  for (const Placement place : {on_floor, on_slope_to_six_decimals, in_a_survey})
    check_cover(outline, place, engine);
}

TEST_CASE("a face has fixed triangles") {
  using Triangles = std::vector<Triangle>;
  CHECK(triangles_of(Outline{{0, 0}, {9, 0}, {10, 1}, {9, 1}}) == Triangles{{0, 1, 2}, {0, 2, 3}});
  CHECK(triangles_of(Outline{{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}) ==
        Triangles{{0, 1, 2}, {5, 0, 2}, {2, 3, 4}, {2, 4, 5}});
}

TEST_CASE("a convex face with a straight corner is covered, though not by a fan") {
  const Outline outline{{0, 0}, {1, 0}, {2, 0}, {2, 2}, {0, 2}};
  std::mt19937 engine;
  check_every_order(outline, on_floor, engine);
  CHECK(triangles_of(outline) != std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
}

TEST_CASE("a face with no area, or far from flat, keeps its count of triangles") {
  CHECK_EQ(triangles_of(Outline(7, {1, 2})).size(), 5);
  for (const Placement place : placements)
    CHECK_EQ(triangles_of(Outline{{0, 0}, {3, 0}, {1, 0}, {5, 0}, {2, 0}}, place).size(), 3);
  // It goes round a cube, and from along each axis its edges would overlap.
  const std::vector<Point3d> skew{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 1}};
  CHECK_EQ(triangles_of(skew).size(), 4);
}

TEST_CASE("a face that crosses itself is refused") {
  for (const Outline& crossing : {Outline{{0, 0}, {2, 2}, {3, 1}, {2, 0}, {0, 2}},
                                  Outline{{0, 0}, {2, 2}, {2, 1}, {2, 0}, {0, 2}, {0, 1}}})
    CHECK_THROWS_WITH(triangles_of(crossing), doctest::Contains{"crosses itself"});
  std::mt19937 engine;
  for (const int corners : {300, 100'001}) {
    Outline crossing = star(engine, corners);
    std::reverse(crossing.begin(), crossing.begin() + (corners / 3));
    CHECK_THROWS_WITH(triangles_of(crossing), doctest::Contains{"crosses itself"});
  }
}

}  // namespace
