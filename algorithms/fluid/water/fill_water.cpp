#include <bifold/fluid_water.hpp>
#include <bifold/signed_distance.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "algorithms/fluid/mesh/orientation.hpp"
#include "algorithms/fluid/mesh/periodic_mesh.hpp"
#include "algorithms/fluid/model.hpp"
#include "algorithms/fluid/state.hpp"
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
  [[nodiscard]] std::size_t start_of(std::size_t block) const { return starts_[block]; }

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

/// Each body has a tree of its own, or two that overlap and are turned opposite ways would cancel.
std::vector<Bvh> solids_of(Queue& queue, std::span<const FluidBody> bodies) {
  std::vector<Bvh> solids;
  for (const FluidBody& body : bodies) {
    solids.emplace_back(queue, to_device(queue, vertices_at_start(filling, body)),
                        to_device(queue, oriented_parts(body.vertices, body.triangles).triangles),
                        BvhOptions{.for_signs = true});
  }
  return solids;
}

/// From each place to the nearest of a solid's images, up to a spacing. It is negative inside one.
std::vector<float> distances_to(Queue& queue, const Bvh& solid, std::span<const Point3f> places,
                                float spacing, const vec3f& period) {
  std::vector<float> least(places.size(), spacing);
  std::vector<Point3f> shifted(places.size());
  Buffer<float> distances{queue, places.size()};
  for (const vec3f& shift : shifts_to_images(period)) {
    std::ranges::transform(places, shifted.begin(),
                           [&](const Point3f& place) { return to_point(to_vec(place) - shift); });
    signed_distance(queue, solid, to_device(queue, shifted), distances,
                    {.max_distance = spacing, .coherent = true});
    std::ranges::transform(to_host(queue, distances), least, least.begin(), std::ranges::min);
  }
  return least;
}

void append_clear(Queue& queue, const WaterParticles& batch, std::span<const Bvh> solids,
                  std::optional<std::size_t> vessel, float spacing, const vec3f& period,
                  WaterParticles& water) {
  const std::size_t n = batch.positions.size();
  std::vector<bool> is_clear(n, true);
  for (std::size_t body = 0; body < solids.size(); ++body) {
    const std::vector<float> found =
        distances_to(queue, solids[body], batch.positions, spacing, period);
    for (std::size_t i = 0; i < n; ++i) {
      if ((body == vessel ? -found[i] : found[i]) < body_clearance * spacing) is_clear[i] = false;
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
  const std::vector<Bvh> solids = solids_of(queue, options.bodies);
  const std::size_t first = layout.size() * options.part / options.parts;
  const std::size_t last = layout.size() * (options.part + 1) / options.parts;
  WaterParticles water;
  water.positions.reserve(last - first);
  water.pressures.reserve(last - first);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const std::size_t end = std::min(last, layout.start_of(block + 1));
    for (std::size_t at = std::max(first, layout.start_of(block)); at < end;
         at += places_in_batch) {
      append_clear(queue, layout.particles(block, at, std::min(end, at + places_in_batch)), solids,
                   blocks[block].inside, spacing, period_of(fluid), water);
    }
  }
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
