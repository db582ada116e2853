#pragma once

#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace render {

/// A picture's width and height, in pixels.
using Size = std::array<std::uint32_t, 2>;

enum class Projection : std::uint32_t { perspective, orthographic };

/// The ray through the middle of the picture goes from `eye` along `forward`. `right` and `down`
/// are each one height of the picture: a perspective camera adds them to the ray's direction, and
/// an orthographic camera adds them to its origin. render.kernel has the same struct.
struct Camera {
  bifold::Point3f eye, forward, right, down;
  Projection projection = Projection::perspective;
};

/// Looks from the front and a little above at points that are about 1 across and stand over the
/// origin, and fills the picture with them.
[[nodiscard]] Camera perspective_camera(std::span<const bifold::Point3f> points, Size size);

/// Looks along `direction`, which must not be vertical, and just fits the box into the picture.
[[nodiscard]] Camera orthographic_camera(const bifold::Box3f& box, bifold::Point3f direction,
                                         Size size);

}  // namespace render
