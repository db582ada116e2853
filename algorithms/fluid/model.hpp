#pragma once

#include <bifold/error.hpp>
#include <bifold/fluid_options.hpp>
#include <bifold/linalg.hpp>

#include <array>
#include <cstdint>
#include <locale>
#include <sstream>
#include <string_view>

namespace bifold::detail {

// As in fluid_model.kernel.

struct FluidModel {
  Point3f gravity, hydrostatic;
  float mass, rest_density, sound_speed;
  float per_spacing;
  float radius, per_radius, squared_radius;
  float stiffness;
  float gradient;
  float friction;
  float diffusion;
  float stride;
  float longest_step;
  float standoff;
  float layer_weight;
  float layering;
  float peak_fill;
  Point3f origin, period;
  std::uint32_t is_periodic;
  Point3f box_viscosity;
  float body_viscosity;
};

struct DeviceClock {
  std::uint64_t steps = 0;
  float time = 0, time_error = 0;
  float time_step = 0;
  std::uint32_t stopped = 0;
};

inline constexpr std::size_t particle_limit = std::size_t{1} << 30U;

template <class... Parts>
[[noreturn]] void refuse_fluid(std::string_view call, const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  ((message << call << ": ") << ... << parts);
  throw InvalidArgument{message.str()};
}

bool is_finite(const Point3f& p) noexcept;

inline vec3d in_double(const Point3f& p) noexcept { return {p.x, p.y, p.z}; }
inline Point3f in_single(const vec3d& v) noexcept {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// `p`, but with `other` along the marked axes.
Point3f unless(const std::array<bool, 3>& marked, const Point3f& p, float other);

// These three throw InvalidArgument.
void check_fluid_options(std::string_view call, float spacing, const FluidOptions& options);
void check_fluid_start(const FluidStart& start, float spacing, const FluidOptions& options);
void check_within_sound(const FluidStart& start, const FluidModel& model);

/// The greatest energy that a particle starts with, in J/kg.
double greatest_head(const FluidStart& start, const FluidOptions& options);

/// The least potential energy at any of the points, in J/kg.
double least_potential(std::span<const Point3f> points, const Point3f& gravity);

/// Ten times the speed after a fall from `head` to the bottom of the box, or else to `lowest`.
float default_sound_speed(double head, double lowest, float spacing, const FluidOptions& options);

/// Ten times a speed that the flow may reach.
float sound_speed_for(double flow_speed);

/// The box, but infinite along its periodic axes, and along all if there is none.
Box3f walled_box(const FluidOptions& options);

/// It is 0 along an axis that has walls.
vec3f period_of(const FluidOptions& options);

/// The options must have their sound speed.
FluidModel model_of(float spacing, const FluidOptions& options);

/// Tait's equation, solved for the density.
float density_at(const FluidModel& model, float pressure);

}  // namespace bifold::detail
