#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "case.hpp"
#include "smooth_mesh.hpp"
#include "viewer.hpp"

namespace viewer {

[[nodiscard]] Scene ripple(bf::Queue& queue);
[[nodiscard]] Scene mandelbrot(bf::Queue& queue);

/// Its frames must have the picture's size.
[[nodiscard]] Scene noise(bf::Queue& queue, std::span<const bf::u8x4> picture, float factor);

/// The mesh stands on the origin, and is about 1 in size.
[[nodiscard]] Scene mesh(bf::Queue& queue, const render::SmoothMesh& mesh);

/// A dam break; by default, of as many particles as suit the device.
[[nodiscard]] Scene dam_break(bf::Queue& queue, std::optional<std::size_t> particles);

/// Plays the case in 600 frames, and then stands still.
[[nodiscard]] Scene fluid_case(bf::Queue& queue, cases::Case setup);

}  // namespace viewer
