#include <bifold/fluid_water.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "algorithms/fluid/model.hpp"
#include "algorithms/fluid/state.hpp"
#include "algorithms/fluid/water/filled_body.hpp"
#include "algorithms/fluid/water/lattice.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr std::string_view filling = "fill_water";
constexpr std::size_t places_in_batch = std::size_t{1} << 20U;

/// In spacings. It is under a half, or rounding would empty a layer that lies flush with a face.
constexpr float body_clearance = 0.49F;

using Coordinates = std::array<double, 3>;

/// The blocks' lattices, and the pressure at any of their places.
class WaterLayout {
 public:
  WaterLayout(std::span<const WaterBlock> blocks, float spacing, const FluidOptions& fluid)
      : blocks_{blocks}, spacing_{spacing} {
    for (const WaterBlock& block : blocks) {
      const std::string subject =
          std::string{filling} + ": block " + std::to_string(starts_.size() - 1);
      const auto& [x, y, z] =
          lattices_.emplace_back(lattice_axes(subject, block.box, spacing, fluid));
      starts_.push_back(starts_.back() + (x.count * y.count * z.count));
    }
    if (size() >= particle_limit)
      refuse_fluid(filling, "the blocks have ", size(),
                   " places, but a fluid takes fewer than 2^30");
    const Coordinates gravity = coordinates_of(unless(fluid.periodic, fluid.gravity, 0));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double weight = -gravity[axis] * fluid.rest_density;
      if (std::abs(weight) > std::abs(weight_))
        std::tie(vertical_, weight_) = std::pair{axis, weight};
    }
  }

  /// The places are numbered through all blocks.
  [[nodiscard]] std::size_t size() const { return starts_.back(); }

  /// Of the places from `first` to `last`, which are in that block, those that no earlier one
  /// takes.
  [[nodiscard]] WaterParticles particles(std::size_t block, std::size_t first,
                                         std::size_t last) const {
    const auto& [x, y, z] = lattices_[block];
    WaterParticles made;
    for (std::size_t i = first - starts_[block]; i < last - starts_[block]; ++i) {
      const Coordinates place{x.middle(i / z.count / y.count), y.middle(i / z.count % y.count),
                              z.middle(i % z.count)};
      if (is_taken(block, place)) continue;
      const auto single = [](double value) { return static_cast<float>(value); };
      made.positions.push_back({single(place[0]), single(place[1]), single(place[2])});
      made.pressures.push_back(single(weight_ * (surface_over(block, place) - place[vertical_])));
    }
    return made;
  }

  [[nodiscard]] bool is_in_water(const Point3f& point) const {
    return std::ranges::any_of(lattices_, [&](const LatticeAxes& lattice) {
      return covers(lattice, coordinates_of(point));
    });
  }

  /// Calls `visit` with each block and its particles among those places, a batch at a time.
  template <class Visit>
  void for_each_batch(std::size_t first, std::size_t last, const Visit& visit) const {
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      const std::size_t end = std::min(last, starts_[block + 1]);
      for (std::size_t at = std::max(first, starts_[block]); at < end; at += places_in_batch)
        visit(blocks_[block], particles(block, at, std::min(end, at + places_in_batch)));
    }
  }

 private:
  /// A quarter of a spacing to spare keeps two blocks' particles three quarters of one apart.
  [[nodiscard]] bool covers(const LatticeAxes& lattice, const Coordinates& place) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (place[axis] < lattice[axis].low - (spacing_ / 4) ||
          place[axis] > lattice[axis].high() + (spacing_ / 4))
        return false;
    }
    return true;
  }

  /// Water in a vessel is apart from all water that is not in it.
  [[nodiscard]] bool share_a_vessel(std::size_t a, std::size_t b) const {
    return blocks_[a].inside == blocks_[b].inside;
  }

  [[nodiscard]] bool is_taken(std::size_t block, const Coordinates& place) const {
    for (std::size_t other = 0; other < block; ++other) {
      if (share_a_vessel(block, other) && covers(lattices_[other], place)) return true;
    }
    return false;
  }

  /// Climbs through the blocks that lie on top of one another.
  [[nodiscard]] double surface_over(std::size_t block, Coordinates place) const {
    const double up = weight_ < 0 ? -1 : 1;
    for (;;) {
      const LatticeAxis& column = lattices_[block][vertical_];
      const double surface = up > 0 ? column.high() : column.low;
      place[vertical_] = surface + (up * spacing_ / 2);
      std::size_t above = 0;
      while (above < lattices_.size() &&
             !(share_a_vessel(block, above) && covers(lattices_[above], place)))
        ++above;
      if (above == lattices_.size()) return surface;
      block = above;
    }
  }

  std::span<const WaterBlock> blocks_;
  double spacing_;
  std::vector<LatticeAxes> lattices_;
  std::vector<std::size_t> starts_{0};
  std::size_t vertical_ = 1;
  double weight_ = 0;  ///< In N/m³, and negative if gravity points up that axis.
};

// Every share looks at all the places, so that all decide alike.
void find_openings(Queue& queue, const WaterLayout& layout, FilledBody& body) {
  if (body.is_closed()) return;
  layout.for_each_batch(0, layout.size(), [&](const WaterBlock&, const WaterParticles& batch) {
    body.look_for_opening(queue, batch.positions,
                          [&](const Point3f& point) { return layout.is_in_water(point); });
  });
}

void append_clear(Queue& queue, const WaterParticles& batch, std::span<const FilledBody> bodies,
                  std::optional<std::size_t> vessel, float spacing, WaterParticles& water) {
  const std::size_t n = batch.positions.size();
  std::vector<bool> is_clear(n, true);
  for (std::size_t body = 0; body < bodies.size(); ++body) {
    const std::vector<float> room = body == vessel
                                        ? bodies[body].room_inside(queue, batch.positions)
                                        : bodies[body].room_outside(queue, batch.positions);
    for (std::size_t i = 0; i < n; ++i) {
      if (room[i] < body_clearance * spacing) is_clear[i] = false;
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    if (!is_clear[i]) continue;
    water.positions.push_back(batch.positions[i]);
    water.pressures.push_back(batch.pressures[i]);
  }
}

void check_filling(std::span<const WaterBlock> blocks, const WaterOptions& options) {
  if (options.part >= options.parts || options.parts > particle_limit)
    refuse_fluid(filling, "there is no part ", options.part, " of ", options.parts);
  for (const WaterBlock& block : blocks) {
    if (block.inside && *block.inside >= options.bodies.size())
      refuse_fluid(filling, "a block is inside body ", *block.inside, ", but there are only ",
                   options.bodies.size());
  }
}

WaterParticles filled_water(Queue& queue, std::span<const WaterBlock> blocks, float spacing,
                            const FluidOptions& fluid, const WaterOptions& options) {
  check_fluid_options(filling, spacing, fluid);
  check_filling(blocks, options);
  joined_bodies(filling, options.bodies, spacing, fluid);
  const WaterLayout layout{blocks, spacing, fluid};
  Call call{filling, queue};
  std::vector<FilledBody> bodies;
  for (const FluidBody& body : options.bodies) {
    bodies.emplace_back(queue, vertices_at_start(filling, body), body.triangles, spacing,
                        period_of(fluid));
    find_openings(queue, layout, bodies.back());
  }
  for (const WaterBlock& block : blocks) {
    if (block.inside && bodies[*block.inside].lets_water_in())
      refuse_fluid(filling, "a block is inside body ", *block.inside,
                   ", which has an opening under the water and so has no inside");
  }
  const std::size_t first = layout.size() * options.part / options.parts;
  const std::size_t last = layout.size() * (options.part + 1) / options.parts;
  WaterParticles water;
  water.positions.reserve(last - first);
  water.pressures.reserve(last - first);
  layout.for_each_batch(first, last, [&](const WaterBlock& block, const WaterParticles& batch) {
    append_clear(queue, batch, bodies, block.inside, spacing, water);
  });
  call.end();
  return water;
}

}  // namespace
}  // namespace detail

WaterParticles fill_water(Queue& queue, std::span<const WaterBlock> blocks, float spacing,
                          const FluidOptions& fluid, const WaterOptions& options) {
  return detail::in_default_arithmetic(
      [&] { return detail::filled_water(queue, blocks, spacing, fluid, options); });
}

}  // namespace bifold
