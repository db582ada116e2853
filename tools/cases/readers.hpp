#pragma once

// The readers of a case's parts.

#include <array>
#include <string_view>

#include "case.hpp"
#include "document.hpp"

namespace cases {

inline constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

[[nodiscard]] bf::FluidMotion read_motion(const Value& motion);

/// All of a body but its name. The case must have its spacing, box and physics.
[[nodiscard]] Body read_body(const Value& body, const Case& setup);

}  // namespace cases
