#include "outlines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <set>

namespace {

/// In half squares, which leaves room for the bridges.
using Node = std::array<int, 2>;
using Loop = std::vector<Node>;

constexpr std::array<Node, 4> headings{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

Node moved(Node from, Node by) { return {from[0] + by[0], from[1] + by[1]}; }

/// The boundaries of some squares, with the squares on their left.
std::vector<Loop> random_loops(std::mt19937& engine, int side) {
  std::set<std::array<Node, 2>> edges;
  const auto percent = 45 + (engine() % 45);
  for (int square = 0; square < side * side; ++square) {
    if (engine() % 100 >= percent) continue;
    Node at{2 * (square % side), 2 * (square / side)};
    for (std::size_t step = 0; step < 8; ++step) {
      const Node next = moved(at, headings[step / 2]);
      if (edges.erase({next, at}) == 0) edges.insert({at, next});
      at = next;
    }
  }
  std::vector<Loop> loops;
  while (!edges.empty()) {
    Loop& loop = loops.emplace_back(1, edges.begin()->front());
    do {
      // Where two squares meet at a corner, either way on is right.
      auto edge = edges.lower_bound({loop.back(), Node{-9, -9}});
      if (std::next(edge) != edges.end() && std::next(edge)->front() == loop.back() &&
          engine() % 2 == 0)
        ++edge;
      loop.push_back(edges.extract(edge).value().back());
    } while (loop.back() != loop.front());
    loop.pop_back();
  }
  return loops;
}

/// Puts the loop that has `end` into `face`, with `path` from the corner `start` there and back.
bool splice(Loop& face, std::size_t start, const Loop& path, Node end, std::vector<Loop>& others) {
  const auto loop =
      std::ranges::find_if(others, [&](auto& l) { return std::ranges::count(l, end) > 0; });
  if (loop == others.end()) return false;
  std::ranges::rotate(*loop, std::ranges::find(*loop, end));
  loop->push_back(end);
  loop->insert(loop->begin(), path.begin(), path.end());
  loop->insert(loop->end(), path.rbegin(), path.rend() - 1);
  face.insert(face.begin() + static_cast<std::ptrdiff_t>(start), loop->begin(), loop->end());
  others.erase(loop);
  return true;
}

/// Joins one of `others` to `face` by a shortest path from a random corner, if one can be reached.
void add_bridge(std::mt19937& engine, int side, Loop& face, std::vector<Loop>& others) {
  std::map<Node, int> visits;
  for (const Node node : face) ++visits[node];
  for (const Loop& loop : others)
    for (const Node node : loop) ++visits[node];
  const std::size_t start = engine() % face.size();
  if (visits[face[start]] != 1) return;

  std::vector<Loop> paths{{face[start]}};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    for (const Node heading : headings) {
      Loop path = paths[i];
      const Node next = moved(path.back(), heading);
      if (std::min(next[0], next[1]) < -1 || std::max(next[0], next[1]) > (2 * side) + 1) continue;
      if (visits.emplace(next, 0).second) {
        path.push_back(next);
        paths.push_back(path);
      }
      if (visits[next] == 1 && path.size() > 1 && splice(face, start, path, next, others)) return;
    }
  }
}

std::optional<Loop> random_face(std::mt19937& engine, int side) {
  std::vector<Loop> loops = random_loops(engine, side);
  if (loops.empty()) return std::nullopt;
  Loop face = loops.back();
  loops.pop_back();
  for (int tries = 0; tries < 50 * side && !loops.empty(); ++tries)
    add_bridge(engine, side, face, loops);
  return loops.empty() ? std::optional{face} : std::nullopt;
}

}  // namespace

Outline bridged_squares(std::mt19937& engine, int side) {
  std::optional<Loop> face;
  while (!face) face = random_face(engine, side);
  const auto straight_percent = engine() % 3 * 20;
  const auto repeated_percent = engine() % 2 * 10;
  Outline outline;
  for (std::size_t i = 0, count = face->size(); i < count; ++i) {
    const Node at = (*face)[i];
    const bool is_straight =
        moved((*face)[(i + count - 1) % count], (*face)[(i + 1) % count]) == moved(at, at);
    if (is_straight && engine() % 100 >= straight_percent) continue;
    outline.insert(outline.end(), engine() % 100 < repeated_percent ? 2 : 1,
                   {at[0] / 2.0, at[1] / 2.0});
  }
  return outline;
}

Outline star(std::mt19937& engine, int corners) {
  Outline outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    const double radius = 0.5 + (static_cast<double>(engine()) * 0x1p-30);
    outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return outline;
}

Outline comb(std::mt19937& engine, int corners) {
  const int teeth = corners / 2;
  Outline outline{{0, -1}, {4, -1}};
  for (int i = teeth - 1; i > 0; --i) {
    const double x = 4.0 * i / teeth;
    const double length = 0.5 + (static_cast<double>(engine()) * 0x1p-30);
    outline.insert(outline.end(), {{x, 0}, {x - (2.0 / teeth) + length, length}});
  }
  outline.push_back({0, 0});
  return outline;
}

Outline spiral(std::mt19937& engine, int corners) {
  const double turns = std::sqrt(corners) / 8;
  Outline outline;
  for (int i = 0; i < corners; ++i) {
    const double along = 2.0 * std::min(i, corners - 1 - i) / corners;
    const double width = 0.3 + (static_cast<double>(engine()) * 0x1p-34);
    const double radius = 1 + along + (2 * i < corners ? width / turns : 0);
    const double angle = 2 * std::numbers::pi * turns * along;
    outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return outline;
}

Outline perforated_plate(std::mt19937& engine, int corners) {
  const int side = static_cast<int>(std::sqrt(corners / 6));
  const auto at = [&](double x, double y) { return std::array{x / side, y / side}; };
  Outline outline{at(0, 0), at(side + 1, 0), at(side + 1, side + 1), at(0, side + 1)};
  for (int y = side; y > 0; --y) {
    Outline back{at(0, y)};
    outline.push_back(back.front());
    for (int x = 1; x <= side; ++x) {
      const double half = 0.1 + (static_cast<double>(engine()) * 0x1p-34);
      outline.insert(outline.end(), {at(x - half, y), at(x, y + half), at(x + half, y)});
      back.insert(back.end(), {at(x - half, y), at(x, y - half), at(x + half, y)});
    }
    outline.insert(outline.end(), back.rbegin(), back.rend());
  }
  return outline;
}

Outline plate_with_islands(std::mt19937& engine, int corners) {
  const int side = static_cast<int>(std::ceil(std::sqrt(corners / 17.0)));
  const double size = side + 1;
  Outline outline{{0, 0}, {size, 0}, {size, size}, {0, size}};
  for (int row = side; row > 0; --row) {
    Outline back{{0, 1.0 * row}};
    outline.push_back(back.front());
    for (int column = 1; column <= side; ++column) {
      const auto add = [&](Outline& to, const Outline& offsets) {
        for (const auto [x, y] : offsets) to.push_back({column + (x / 16), row + (y / 16)});
      };
      add(outline, {{-8, 2}});
      if (engine() % 2 == 0) add(outline, {{-7, 1}});
      add(outline, {{-6, 0}, {0, 6}, {1, 3}, {0, 1}, {-1, 0}});
      add(outline, engine() % 2 == 0 ? Outline{{-3, -3}} : Outline{{-2, -2}});
      add(outline, {{2, -1}, {0, 1}, {1, 3}, {0, 6}, {6, 0}});
      add(back, {{-8, 2}, {-6, 0}, {0, -6}, {6, 0}});
      if (engine() % 2 == 0) add(outline, {{6, 0}});
      add(back, {{6, 0}});
    }
    outline.insert(outline.end(), back.rbegin(), back.rend());
  }
  return outline;
}
