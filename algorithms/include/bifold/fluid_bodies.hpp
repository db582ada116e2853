#pragma once

// The solids in a fluid, and how they move. Units are SI, and angles are in radians. A rotation is
// a vector along its axis, as long as its angle, by the right-hand rule.

#include <bifold/detail/export.hpp>
#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bifold {

/// A row of a motion's table.
struct FluidKeyframe {
  double time = 0;
  std::array<double, 3> translation = {};
  std::array<double, 3> rotation = {};
};

/// The amplitudes times sin(2π t / period + phase).
struct FluidSinusoid {
  double period = 1;
  std::array<double, 3> translation = {};
  std::array<double, 3> rotation = {};
  double phase = 0;
};

/// A prescribed motion: the sum of a table and of any number of sinusoids. It turns a solid about
/// its center, and translates that center. With neither, the solid is at rest.
struct FluidMotion {
  /// In rising time. A monotone cubic joins the rows, so two rows give a constant speed and equal
  /// rows a halt. The first row holds before its time, and the last after.
  std::vector<FluidKeyframe> table = {};
  std::vector<FluidSinusoid> sinusoids = {};

  double start = 0;  ///< The clock's time at which the motion's own time starts to run from 0.
  double ramp = 0;   ///< The motion grows smoothly from nothing over this many seconds.
};

/// A body that gravity, the fluid and its contacts move. Give either `density` or `mass`.
struct FluidFloating {
  std::optional<float> density = {};  ///< kg/m³, of the solid that the mesh encloses
  std::optional<float> mass = {};     ///< kg

  /// The tensor about the center, by rows, in kg·m². By default it is that of a uniform solid about
  /// its centroid. With this and `mass`, the mesh need not be closed.
  std::optional<std::array<float, 9>> inertia = {};

  Point3f velocity = {};          ///< At the start.
  Point3f angular_velocity = {};  ///< The same.

  /// Coulomb's coefficient, against the box and other bodies. Two that float take the lesser.
  float friction = 0.5F;

  /// The velocity along these axes, or about them, stays as it starts.
  std::array<bool, 3> locked_translation = {};
  std::array<bool, 3> locked_rotation = {};
};

/// A solid, on the host. Its triangles hold the fluid back on both sides, so they need no
/// orientation, and need be closed only to give a mass or an inertia. Bodies that do not float may
/// overlap each other and the box.
struct FluidBody {
  std::span<const Point3f> vertices;
  std::span<const std::array<std::uint32_t, 3>> triangles;

  /// The body turns about it, and its torque is about it. By default it is the middle of the
  /// bounds. If the body floats it is the center of mass, by default a closed mesh's centroid.
  std::optional<Point3f> center = {};

  FluidMotion motion = {};
  std::optional<FluidFloating> floating = {};  ///< Only without a motion.
};

struct FluidMassProperties {
  float mass = 0;
  Point3f center = {};
  std::array<float, 9> inertia = {};
};

/// What a fluid makes of a floating body. Throws InvalidArgument if the body does not float, or
/// for anything in it that `Fluid::set_bodies` would refuse.
[[nodiscard]] BIFOLD_API FluidMassProperties mass_properties(const FluidBody& body);

/// Where a solid is, and how it moves. Its point p is now at `position + rotation (p - center)`.
struct FluidPose {
  Point3f center;                 ///< In the coordinates of its mesh.
  Point3f position;               ///< Of that center now.
  std::array<float, 4> rotation;  ///< A unit quaternion: x, y, z, and the real part.
  Point3f velocity;               ///< Of that center.
  Point3f angular_velocity;
};

/// What the fluid puts on a wall.
struct FluidLoad {
  Point3f force;   ///< N
  Point3f torque;  ///< N·m, about a body's center, or the middle of the box.
};

}  // namespace bifold
