#include "algorithms/fluid/walls/body_set.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "algorithms/fluid/model.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr float slack_in_box = 0.01F;  // in spacings, as in fluid_collisions.kernel

void check_triangles(std::string_view call, std::span<const Point3f> vertices,
                     std::span<const FluidTriangle> triangles) {
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (const std::uint32_t corner : triangles[i]) {
      if (corner >= vertices.size())
        refuse_fluid(call, "triangle ", i, " has vertex ", corner, ", but there are only ",
                     vertices.size());
      if (!is_finite(vertices[corner]))
        refuse_fluid(call, "vertex ", corner, ", of triangle ", i, ", is not finite");
    }
  }
}

void check_body(std::string_view subject, const FluidBody& body) {
  check_triangles(subject, body.vertices, body.triangles);
  if (body.center && !is_finite(*body.center)) refuse_fluid(subject, "the center is not finite");
  if (body.floating && has_motion(body.motion))
    refuse_fluid(subject, "a body cannot both float and have a prescribed motion");
}

void check_within_box(std::string_view subject, const FluidBody& body, float spacing,
                      const Box3f& box) {
  const auto [low, high] = bounds_of(body.vertices, body.triangles);
  const vec3f beyond = max(to_vec(box.low) - to_vec(low), to_vec(high) - to_vec(box.high));
  for (int axis = 0; axis < 3; ++axis) {
    if (beyond[axis] > slack_in_box * spacing) {
      refuse_fluid(subject, "a floating body must start within the box, but this one is ",
                   beyond[axis], " m beyond it along ", static_cast<char>('x' + axis));
    }
  }
}

bool may_turn_about(const FluidBody& body, std::size_t axis) {
  if (!body.floating) return has_rotation_about(body.motion, axis);
  return !body.floating->locked_rotation.at(axis) ||
         to_vec(body.floating->angular_velocity)[static_cast<int>(axis)] != 0;
}

// The kernels take a point's lever from the nearest image of the center, and a floating body must
// meet all of its water.
void check_within_periods(std::string_view subject, const FluidBody& body, const Point3f& center,
                          float spacing, const vec3f& period) {
  const auto [low, high] = bounds_of(body.vertices, body.triangles);
  const vec3f farthest = max(to_vec(center) - to_vec(low), to_vec(high) - to_vec(center));
  const vec3f nearest = max(to_vec(low) - to_vec(center), to_vec(center) - to_vec(high));
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    const auto index = static_cast<std::size_t>(axis);
    const bool swings =
        may_turn_about(body, (index + 1) % 3) || may_turn_about(body, (index + 2) % 3);
    const double reach =
        swings ? reach_of(body, center) : (body.floating ? farthest : nearest)[axis];
    if (reach <= (period[axis] / 2) + (slack_in_box * spacing)) continue;
    const auto name = static_cast<char>('x' + axis);
    refuse_fluid(subject, "the body ", swings ? "can turn to reach " : "reaches ", reach,
                 " m from its center along ", name, ", but half the period is only ",
                 period[axis] / 2, swings ? "; let it turn about that axis alone" : "");
  }
}

FloatingStart start_of(std::string_view subject, const FluidBody& body, float spacing,
                       const FluidOptions& options) {
  if (body.floating) {
    check_within_box(subject, body, spacing, walled_box(options));
    return floating_start(subject, body, *body.floating, spacing);
  }
  Solid solid = solid_at(body.center.value_or(middle_of(bounds_of(body.vertices, body.triangles))));
  if (has_motion(body.motion)) solid.kind = SolidKind::prescribed;
  return {{}, solid};
}

/// The least potential in J/kg of the triangles that could stop a fall, which vertical ones cannot.
double lowest_ledge(const BodySet& mesh, const Point3f& gravity) {
  const auto offset = [](const Point3f& to, const Point3f& from) {
    return std::array{double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  };
  double lowest = least_potential({}, gravity);
  for (const auto& [i, j, k] : mesh.triangles) {
    const std::array corners{mesh.vertices[i], mesh.vertices[j], mesh.vertices[k]};
    const auto [ax, ay, az] = offset(corners[1], corners[0]);
    const auto [bx, by, bz] = offset(corners[2], corners[0]);
    const double facing = (gravity.x * ((ay * bz) - (az * by))) +
                          (gravity.y * ((az * bx) - (ax * bz))) +
                          (gravity.z * ((ax * by) - (ay * bx)));
    if (facing != 0) lowest = std::min(lowest, least_potential(corners, gravity));
  }
  return lowest;
}

}  // namespace

bool BodySet::has(SolidKind kind) const {
  return std::ranges::find(solids, kind, &Solid::kind) != solids.end();
}

BodySet joined_bodies(std::string_view call, std::span<const FluidBody> bodies, float spacing,
                      const FluidOptions& options) {
  BodySet set;
  std::size_t images = 1;
  for (const bool repeats : options.periodic) images *= repeats ? 3 : 1;
  for (const FluidBody& body : bodies) {
    std::string subject{call};
    if (bodies.size() > 1) subject += ": body " + std::to_string(set.ends.size());
    check_body(subject, body);
    if (std::max(set.vertices.size() + body.vertices.size(),
                 set.triangles.size() + body.triangles.size()) *
            images >=
        particle_limit)
      refuse_fluid(subject, "the bodies have 2^30 vertices or triangles, or more");
    set.motions.add(subject, body.motion);
    const auto [rigid, solid] = start_of(subject, body, spacing, options);
    if (solid.kind != SolidKind::at_rest)
      check_within_periods(subject, body, solid.pose.center, spacing, period_of(options));
    set.rigid.push_back(rigid);
    set.solids.push_back(solid);

    const auto first = static_cast<std::uint32_t>(set.vertices.size());
    set.vertices.insert(set.vertices.end(), body.vertices.begin(), body.vertices.end());
    for (const auto& [a, b, c] : body.triangles)
      set.triangles.push_back({first + a, first + b, first + c});
    set.ends.push_back(static_cast<std::uint32_t>(set.triangles.size()));
  }
  if (!set.has(SolidKind::floating)) return set;
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const std::vector<Feeler> own = feelers_of(bodies[i], set.solids[i], i + 1, spacing);
    set.feelers.insert(set.feelers.end(), own.begin(), own.end());
  }
  return set;
}

void check_bodies(std::string_view call, const BodySet& set) {
  check_triangles(call, set.vertices, set.triangles);
  const std::size_t count = set.ends.size();
  if (!std::ranges::is_sorted(set.ends) ||
      (count == 0 ? 0 : set.ends.back()) != set.triangles.size())
    refuse_fluid(call, "the bodies do not share out the triangles");
  if (set.solids.size() != count || set.rigid.size() != count ||
      set.motions.courses.size() != count || !set.motions.is_whole())
    refuse_fluid(call, "a body lacks its state, its mass or its motion");
  for (std::size_t i = 0; i < count; ++i) {
    if (set.solids[i].kind > SolidKind::floating) refuse_fluid(call, "a body is of no known kind");
    if (set.solids[i].kind == SolidKind::floating) check_rigid_body(call, set.rigid[i]);
  }
  for (const Feeler& feeler : set.feelers) {
    if (feeler.wall == 0 || feeler.wall > count) refuse_fluid(call, "a feeler belongs to no body");
  }
}

float sound_speed_among(std::span<const FluidBody> bodies, const BodySet& set, double head,
                        float spacing, const FluidOptions& options) {
  double prescribed = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const FluidPose& pose = set.solids[i].pose;
    if (set.solids[i].kind == SolidKind::prescribed)
      prescribed =
          std::max(prescribed, top_speed(bodies[i].motion, reach_of(bodies[i], pose.center)));
    if (set.solids[i].kind != SolidKind::floating) continue;
    const double speed = length(in_double(pose.velocity)) +
                         (length(in_double(pose.angular_velocity)) * set.rigid[i].reach);
    head =
        std::max(head, least_potential({&pose.center, 1}, options.gravity) + (speed * speed / 2));
  }
  return std::max(default_sound_speed(head, lowest_ledge(set, options.gravity), spacing, options),
                  sound_speed_for(prescribed));
}

}  // namespace detail

FluidMassProperties mass_properties(const FluidBody& body) {
  constexpr std::string_view call = "mass_properties";
  return detail::in_default_arithmetic([&] {
    detail::check_body(call, body);
    if (!body.floating) detail::refuse_fluid(call, "the body does not float");
    const auto [rigid, solid] = detail::floating_start(call, body, *body.floating, 0);
    return FluidMassProperties{rigid.mass, solid.pose.center, rigid.inertia};
  });
}

}  // namespace bifold
