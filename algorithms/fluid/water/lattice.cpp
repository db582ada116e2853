#include "algorithms/fluid/water/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/fluid/model.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

/// In spacings. Water that is as near as this to a wall touches it.
constexpr double touching_gap = 0.01;

struct AxisSpan {
  double low, high;
};

LatticeAxis lattice_axis(std::string_view call, char name, AxisSpan water, AxisSpan walls,
                         double spacing) {
  const double gap = touching_gap * spacing;
  if (water.low < walls.low - gap || water.high > walls.high + gap)
    refuse_fluid(call, "the water reaches out of the box along ", name);
  const bool touches_low = water.low <= walls.low + gap;
  const bool touches_high = water.high >= walls.high - gap;
  const double low = touches_low ? walls.low : water.low;
  const double high = touches_high ? walls.high : water.high;

  // Halves round up, even if the floats have made them a little less.
  double cells = std::floor(((high - low) / spacing * (1 + 1e-6)) + 0.5);
  if (!(cells >= 1))
    refuse_fluid(call, "the water is ", high - low, " m thick along ", name,
                 ", but must be at least half the spacing of ", spacing, " m");
  const auto count = [&] { return static_cast<std::size_t>(std::min(cells, 0x1p31)); };
  if (touches_low && touches_high) return {low, (high - low) / cells, count()};
  const double room = touches_high ? high - walls.low : walls.high - low;
  if (cells > 1 && cells * spacing > room + gap) --cells;
  const double step = std::min(spacing, room);
  return {touches_high ? high - (cells * step) : low, step, count()};
}

}  // namespace

LatticeAxes lattice_axes(std::string_view call, const Box3f& water, float spacing,
                         const FluidOptions& fluid) {
  if (!is_finite(water.low) || !is_finite(water.high))
    refuse_fluid(call, "the water's box is not finite");
  constexpr float far = std::numeric_limits<float>::infinity();
  const Box3f walls = fluid.box.value_or(Box3f{{-far, -far, -far}, {far, far, far}});
  LatticeAxes axes{};
  double places = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto along = [&](const Box3f& box) {
      return AxisSpan{coordinates_of(box.low)[axis], coordinates_of(box.high)[axis]};
    };
    axes[axis] = lattice_axis(call, "xyz"[axis], along(water), along(walls), spacing);
    places *= static_cast<double>(axes[axis].count);
  }
  if (places >= particle_limit)
    refuse_fluid(call, "at a spacing of ", spacing, " m the water has ", places,
                 " particles, but a fluid takes fewer than 2^30");
  return axes;
}

}  // namespace detail

WaterLattice water_lattice(const Box3f& water, float spacing, const FluidOptions& fluid) {
  return detail::in_default_arithmetic([&] {
    constexpr std::string_view call = "water_lattice";
    detail::check_fluid_options(call, spacing, fluid);
    const auto [x, y, z] = detail::lattice_axes(call, water, spacing, fluid);
    const auto single = [](double value) { return static_cast<float>(value); };
    return WaterLattice{{{single(x.low), single(y.low), single(z.low)},
                         {single(x.high()), single(y.high()), single(z.high())}},
                        {x.count, y.count, z.count}};
  });
}

}  // namespace bifold
