// The things are drawn twice, as the eye sees them and as the sun does, and then shaded. They are
// numbered in this order: the particles, the obstacle's triangles, the floor, the box's edges.

#include "fluid_picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "canvas.hpp"
#include "srgb.hpp"
#include "vec.hpp"

namespace cli {
namespace {

constexpr int samples_across = 2;     // of a pixel
constexpr float ball_radius = 0.62F;  // in spacings

constexpr Vec paper_colour{1, 1, 1};
constexpr Vec floor_colour{0.80F, 0.80F, 0.82F};
constexpr Vec edge_colour{0.20F, 0.22F, 0.26F};
constexpr Vec obstacle_colour{0.93F, 0.44F, 0.18F};
constexpr std::array<Vec, 5> speed_colours{{{0.015F, 0.09F, 0.48F},
                                            {0.015F, 0.26F, 0.78F},
                                            {0.04F, 0.58F, 0.85F},
                                            {0.45F, 0.88F, 0.80F},
                                            {1.00F, 0.95F, 0.55F}}};

Vec speed_colour(float share) {
  constexpr auto last = static_cast<float>(speed_colours.size() - 1);
  const float place = std::min(share, 1.0F) * last;
  const float below = std::min(std::floor(place), last - 1);
  const auto index = static_cast<std::size_t>(below);
  return (1 + below - place) * speed_colours[index] + (place - below) * speed_colours[index + 1];
}

/// Of a fall from the highest particle at the start.
float falling_speed(const scenes::FluidScene& scene) {
  const float top = std::ranges::max(scene.positions, {}, &bifold::Point3f::y).y;
  return std::sqrt(2 * -bifold::FluidOptions{}.gravity.y * top);
}

/// Points that cover the unit disc evenly.
using Disc = std::array<Vec, 16>;

Disc even_disc() {
  Disc disc;
  float index = 0;
  for (Vec& point : disc) {
    const float angle = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * index;
    point = std::sqrt((index + 0.5F) / disc.size()) * Vec{std::cos(angle), std::sin(angle), 0};
    ++index;
  }
  return disc;
}

class Painter {
 public:
  Painter(const Setting& setting, const Snapshot& snapshot, int width, int height)
      : setting_{setting},
        snapshot_{snapshot},
        first_triangle_{static_cast<std::uint32_t>(snapshot.positions.size())},
        floor_{first_triangle_ + static_cast<std::uint32_t>(setting.obstacle.triangles.size())},
        top_speed_{falling_speed(setting.scene)},
        eye_{setting.scene.box, -1 * to_eye_, width, height},
        sun_{setting.scene.box, -1 * to_sun_, std::max(width, height), std::max(width, height)} {
    add_solids(eye_);
    add_solids(sun_);
    add_box(static_cast<float>(std::max(width, height)) / 1500 / eye_.scale());
  }

  [[nodiscard]] Vec colour_at(int column, int row) const {
    const auto [depth, thing] = eye_.at(column, row);
    if (thing == Canvas::nothing) return paper_colour;
    if (thing > floor_) return edge_colour;
    const Vec place = eye_.place_of({static_cast<float>(column), static_cast<float>(row), depth});
    if (thing == floor_) return shaded(floor_colour, place, {0, 1, 0}, 0);
    if (thing >= first_triangle_) {
      const auto [a, b, c] = triangle(thing - first_triangle_);
      const Vec normal = unit(cross(eye_.scale() * (b - a), eye_.scale() * (c - a)));
      return shaded(obstacle_colour, place, dot(normal, to_eye_) < 0 ? -1 * normal : normal, 0);
    }
    const Vec velocity = vec_of(snapshot_.velocities[thing]);
    return shaded(speed_colour(std::sqrt(dot(velocity, velocity)) / top_speed_), place,
                  unit(place - vec_of(snapshot_.positions[thing])), 0.3F);
  }

 private:
  [[nodiscard]] std::array<Vec, 3> triangle(std::uint32_t index) const {
    const auto& vertices = setting_.obstacle.vertices;
    const auto [a, b, c] = setting_.obstacle.triangles[index];
    return {vec_of(vertices[a]), vec_of(vertices[b]), vec_of(vertices[c])};
  }

  void add_solids(Canvas& canvas) const {
    const scenes::FluidScene& scene = setting_.scene;
    // The tank's obstacle is under water.
    const bool cut_open = setting_.kind == SceneKind::tank && setting_.has_obstacle();
    for (std::uint32_t i = 0; i < first_triangle_; ++i) {
      const Vec centre = vec_of(snapshot_.positions[i]);
      if (!cut_open || centre.z < (scene.box.high.z + (scene.spacing / 2)) / 2)
        canvas.add_ball(centre, ball_radius * scene.spacing, i);
    }
    for (std::uint32_t i = first_triangle_; i < floor_; ++i)
      canvas.add_triangle(triangle(i - first_triangle_), i);
  }

  void add_box(float line_radius) {
    const bifold::Box3f& box = setting_.scene.box;
    const auto corner = [&](unsigned bits) {
      const auto side = [&](unsigned bit) { return (bits & bit) != 0 ? box.high : box.low; };
      return Vec{side(1).x, side(2).y, side(4).z};
    };
    eye_.add_triangle({corner(0), corner(1), corner(5)}, floor_);
    eye_.add_triangle({corner(0), corner(5), corner(4)}, floor_);
    for (unsigned from = 0; from < 8; ++from) {
      for (const unsigned bit : {1U, 2U, 4U}) {
        if ((from & bit) == 0) add_edge(corner(from), corner(from | bit), line_radius);
      }
    }
  }

  void add_edge(Vec from, Vec to, float radius) {
    const Vec along = to - from;
    const int beads = 1 + static_cast<int>(2 * eye_.scale() * std::sqrt(dot(along, along)));
    for (int i = 0; i <= beads; ++i)
      eye_.add_ball(from + (static_cast<float>(i) / static_cast<float>(beads)) * along, radius,
                    floor_ + 1);
  }

  /// The share of the sun that reaches a place.
  [[nodiscard]] float sunlight(Vec place, Vec normal) const {
    const float blur = std::max(0.4F * setting_.scene.spacing * sun_.scale(), 2.0F);
    // Lifted as far as the shadow is blurred, or a surface would shade itself.
    const Vec seen = sun_.project(place + (1.5F * blur / sun_.scale()) * normal);
    const auto lit = std::ranges::count_if(disc_, [&](Vec offset) {
      const Vec tap = seen + blur * offset + Vec{0.5F, 0.5F, 0};
      return sun_.at(static_cast<int>(tap.x), static_cast<int>(tap.y)).depth > seen.z;
    });
    return static_cast<float>(lit) / static_cast<float>(disc_.size());
  }

  [[nodiscard]] Vec shaded(Vec colour, Vec place, Vec normal, float gloss) const {
    const float facing = dot(normal, to_sun_);
    const float sun = facing > 0 ? sunlight(place, normal) : 0;
    const float sky = 0.30F + (0.12F * normal.y) + (0.16F * dot(normal, to_eye_));
    float shine = std::max(dot(normal, halfway_), 0.0F);
    for (int squarings = 0; squarings < 5; ++squarings) shine *= shine;
    return (sky + (0.68F * sun * facing)) * colour + (gloss * sun * shine) * paper_colour;
  }

  const Setting& setting_;
  const Snapshot& snapshot_;
  std::uint32_t first_triangle_;
  std::uint32_t floor_;
  float top_speed_;
  Vec to_eye_ = unit({0.42F, 0.40F, 1});
  Vec to_sun_ = unit({-0.25F, 1, 0.6F});
  Vec halfway_ = unit(to_eye_ + to_sun_);
  Disc disc_ = even_disc();
  Canvas eye_;
  Canvas sun_;
};

}  // namespace

formats::Image picture_of(const Setting& setting, const Snapshot& snapshot,
                          std::array<std::uint32_t, 2> size) {
  const int width = samples_across * static_cast<int>(size[0]);
  const int height = samples_across * static_cast<int>(size[1]);
  const Painter painter{setting, snapshot, width, height};
  std::vector<bifold::u8x4> pixels;
  constexpr int samples = samples_across * samples_across;
  for (int row = 0; row < height; row += samples_across) {
    for (int column = 0; column < width; column += samples_across) {
      Vec sum;
      for (int i = 0; i < samples; ++i)
        sum = sum + painter.colour_at(column + (i % samples_across), row + (i / samples_across));
      pixels.push_back(to_srgb((1.0F / samples) * sum));
    }
  }
  return {size[0], size[1], std::move(pixels)};
}

}  // namespace cli
