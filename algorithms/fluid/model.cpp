#include "algorithms/fluid/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

constexpr double sound_to_flow = 10;
constexpr float most_spacings_out = 0x1p17F;  // where floats are 1/64 of a spacing apart
constexpr float least_period = 1.0001F;  // of twice the support, so that rounding cannot decide

double inner(const Point3f& a, const Point3f& b) {
  return (double{a.x} * b.x) + (double{a.y} * b.y) + (double{a.z} * b.z);
}

bool contains(const Box3f& box, const Point3f& p) {
  return box.low.x <= p.x && p.x <= box.high.x && box.low.y <= p.y && p.y <= box.high.y &&
         box.low.z <= p.z && p.z <= box.high.z;
}

/// The potential there, in J/kg.
double lowest_corner(const Box3f& box, const Point3f& g) {
  return -inner(g, {g.x < 0 ? box.low.x : box.high.x, g.y < 0 ? box.low.y : box.high.y,
                    g.z < 0 ? box.low.z : box.high.z});
}

}  // namespace

Point3f unless(const std::array<bool, 3>& marked, const Point3f& p, float other) {
  return {marked[0] ? other : p.x, marked[1] ? other : p.y, marked[2] ? other : p.z};
}

bool is_finite(const Point3f& p) noexcept {
  return is_finite(p.x) && is_finite(p.y) && is_finite(p.z);
}

void check_fluid_options(std::string_view call, float spacing, const FluidOptions& options) {
  const auto within = [&](std::string_view name, float value, float least, float most) {
    if (!(value >= least) || value > most)
      refuse_fluid(call, name, " is ", value, ", but must be from ", least, " to ", most);
  };
  within("the spacing", spacing, 1e-6F, 1e6F);
  within("rest_density", options.rest_density, 1e-3F, 1e6F);
  within("viscosity", options.viscosity, 0, 1e9F);
  if (options.sound_speed) within("sound_speed", *options.sound_speed, 1e-6F, 1e6F);
  within("support", options.support, 2, 8);
  within("artificial_viscosity", options.artificial_viscosity, 0, 10);
  within("density_diffusion", options.density_diffusion, 0, 1);
  within("courant_number", options.courant_number, 1e-3F, 1);
  if (!is_finite(options.gravity)) refuse_fluid(call, "gravity is not finite");
  if (!options.box) {
    if (options.periodic != std::array<bool, 3>{})
      refuse_fluid(call, "a periodic axis needs a box");
    return;
  }
  const auto& [low, high] = *options.box;
  const Point3f sides{high.x - low.x, high.y - low.y, high.z - low.z};
  if (!is_finite(sides) || std::min({sides.x, sides.y, sides.z}) <= 0) {
    refuse_fluid(call, "the box's sides are ", sides.x, ", ", sides.y, " and ", sides.z,
                 ", but must be finite and above 0");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!options.periodic.at(static_cast<std::size_t>(axis))) continue;
    const char name = static_cast<char>('x' + axis);
    const float reach = 2 * options.support * spacing;
    if (!(to_vec(sides)[axis] > least_period * reach)) {
      refuse_fluid(call, "the period along ", name, " is ", to_vec(sides)[axis],
                   ", but must be more than twice the support, which is ", reach);
    }
    if (!options.sound_speed && to_vec(options.gravity)[axis] != 0) {
      refuse_fluid(call, "gravity drives a flow along the periodic axis ", name,
                   ", so give a sound_speed of ten times that flow's top speed");
    }
  }
}

void check_fluid_start(const FluidStart& start, float spacing, const FluidOptions& options) {
  const std::size_t n = start.positions.size();
  for (const auto& [name, count] :
       {std::pair{"velocities", start.velocities.size()}, {"pressures", start.pressures.size()}}) {
    if (count != 0 && count != n)
      refuse_fluid("Fluid", "there are ", n, " positions, but ", count, " ", name,
                   "; give as many, or none");
  }
  for (std::size_t i = 0; i < n; ++i) {
    const Point3f& x = start.positions[i];
    if (!is_finite(x)) refuse_fluid("Fluid", "the position of particle ", i, " is not finite");
    if (std::max({std::abs(x.x), std::abs(x.y), std::abs(x.z)}) > most_spacings_out * spacing) {
      refuse_fluid("Fluid", "particle ", i,
                   " is over 2^17 spacings from the origin, where a float cannot follow its "
                   "motion; move the origin");
    }
    if (options.box && !contains(*options.box, x))
      refuse_fluid("Fluid", "particle ", i, ", at (", x.x, ", ", x.y, ", ", x.z,
                   "), is outside the box");
    if (!start.velocities.empty() && !is_finite(start.velocities[i]))
      refuse_fluid("Fluid", "the velocity of particle ", i, " is not finite");
    if (!start.pressures.empty() && !is_finite(start.pressures[i]))
      refuse_fluid("Fluid", "the pressure of particle ", i, " is not finite");
  }
}

void check_within_sound(const FluidStart& start, const FluidModel& model) {
  for (std::size_t i = 0; i < start.velocities.size(); ++i) {
    const double speed = std::sqrt(inner(start.velocities[i], start.velocities[i]));
    if (speed > model.sound_speed)
      refuse_fluid("Fluid", "particle ", i, " moves at ", speed, " m/s, but sound_speed is only ",
                   model.sound_speed);
  }
  for (std::size_t i = 0; i < start.pressures.size(); ++i) {
    const double power = 1 + (double{start.pressures[i]} / model.stiffness);
    if (power < 0x1p-7 || power > 0x1p7) {
      refuse_fluid("Fluid", "the pressure of particle ", i, ", ", start.pressures[i],
                   " Pa, would halve or double its density; raise sound_speed from ",
                   model.sound_speed);
    }
  }
}

double greatest_head(const FluidStart& start, const FluidOptions& options) {
  double head = std::numeric_limits<double>::lowest();
  for (std::size_t i = 0; i < start.positions.size(); ++i) {
    const Point3f v = start.velocities.empty() ? Point3f{} : start.velocities[i];
    const double pressure = start.pressures.empty() ? 0 : std::abs(start.pressures[i]);
    head = std::max(head, -inner(options.gravity, start.positions[i]) + (inner(v, v) / 2) +
                              (pressure / options.rest_density));
  }
  return head;
}

double least_potential(std::span<const Point3f> points, const Point3f& gravity) {
  double lowest = std::numeric_limits<double>::max();
  for (const Point3f& point : points) {
    if (is_finite(point)) lowest = std::min(lowest, -inner(gravity, point));
  }
  return lowest;
}

// By Bernoulli: the head, all turned into speed at the lowest place.
float default_sound_speed(double head, double lowest, float spacing, const FluidOptions& options) {
  const Point3f& g = options.gravity;
  if (options.box) lowest = lowest_corner(*options.box, g);
  const bool has_particles = head != std::numeric_limits<double>::lowest();
  const double fall = has_particles ? std::max(head - lowest, spacing * std::sqrt(inner(g, g))) : 0;
  return sound_speed_for(fall > 0 ? std::sqrt(2 * fall) : 1);
}

float sound_speed_for(double flow_speed) {
  return static_cast<float>(std::clamp(sound_to_flow * flow_speed, 1e-6, 1e6));
}

Box3f walled_box(const FluidOptions& options) {
  constexpr float far = std::numeric_limits<float>::infinity();
  if (!options.box) return {{-far, -far, -far}, {far, far, far}};
  return {unless(options.periodic, options.box->low, -far),
          unless(options.periodic, options.box->high, far)};
}

vec3f period_of(const FluidOptions& options) {
  const auto [low, high] = options.box.value_or(Box3f{});
  const auto [along_x, along_y, along_z] = options.periodic;
  return to_vec(unless({!along_x, !along_y, !along_z}, to_point(to_vec(high) - to_vec(low)), 0));
}

FluidModel model_of(float spacing, const FluidOptions& options) {
  const double density = options.rest_density;
  const double sound = options.sound_speed.value_or(0);
  const double mass = density * spacing * spacing * spacing;
  const double radius = options.support * spacing;
  const double h = radius / 2;
  const double artificial = options.artificial_viscosity * h * sound;
  const double physical = 10 * options.viscosity / density;
  const double friction = options.no_slip ? std::max(artificial, physical) : artificial + physical;
  // Sound, viscosity and diffusion, each as the speed at which it crosses h.
  const double pace = std::max({sound, 0.4 * friction / h, 5 * options.density_diffusion * sound});
  const double support = options.support;
  const double peak_fill = 21 / (2 * std::numbers::pi * support * support * support);
  const Point3f& g = options.gravity;
  const auto single = [](double value) { return static_cast<float>(value); };
  const float at_walls = options.no_slip ? single(options.viscosity / density) : 0;
  return {.gravity = options.gravity,
          .hydrostatic = {single(g.x / density), single(g.y / density), single(g.z / density)},
          .mass = single(mass),
          .rest_density = options.rest_density,
          .sound_speed = single(sound),
          .per_spacing = 1 / spacing,
          .radius = single(radius),
          .per_radius = single(1 / radius),
          .squared_radius = single(radius) * single(radius),
          .stiffness = single(density * sound * sound / 7),
          .gradient =
              single(mass * 210 / (std::numbers::pi * radius * radius * radius * radius * radius)),
          .friction = single(friction / density * radius * radius),
          .diffusion = single(2 * options.density_diffusion * h * density / sound),
          .stride = single(options.courant_number * h),
          .longest_step = single(options.courant_number * h / pace),
          .standoff = spacing / 2,
          .layer_weight = single(density * spacing * std::sqrt(inner(g, g))),
          .layering = single(1 / (24 * support * support)),
          .peak_fill = single(peak_fill),
          .origin = options.box.value_or(Box3f{}).low,
          .period = to_point(period_of(options)),
          .is_periodic = options.periodic != std::array<bool, 3>{} ? 1U : 0U,
          .box_viscosity = unless(options.free_slip, {at_walls, at_walls, at_walls}, 0),
          .body_viscosity = at_walls};
}

// By Newton's method, for std::pow differs from one machine to the next. From above the root, it
// falls until rounding stops it.
float density_at(const FluidModel& model, float pressure) {
  const double power = 1 + (double{pressure} / model.stiffness);
  double ratio = std::min(1 + ((power - 1) / 7), 2.0);
  for (;;) {
    const double cube = ratio * ratio * ratio;
    const double next = ((6 * ratio) + (power / (cube * cube))) / 7;
    if (next >= ratio) return static_cast<float>(ratio * model.rest_density);
    ratio = next;
  }
}

}  // namespace bifold::detail
