#pragma once

// Ways to start a fluid. Each has a box from the origin, with y up. Those that are asked for
// particles have exactly as many, and at least one.

#include <bifold/fluid.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace scenes {

[[nodiscard]] std::array<bifold::Point3f, 8> corners_of(const bifold::Box3f& box);

/// Of those corners, anticlockwise from outside.
inline constexpr std::array<std::array<std::uint32_t, 3>, 12> cuboid_faces{{{0, 2, 3},
                                                                            {0, 3, 1},
                                                                            {4, 5, 7},
                                                                            {4, 7, 6},
                                                                            {0, 4, 6},
                                                                            {0, 6, 2},
                                                                            {1, 3, 7},
                                                                            {1, 7, 5},
                                                                            {2, 6, 7},
                                                                            {2, 7, 3},
                                                                            {0, 1, 5},
                                                                            {0, 5, 4}}};

struct FluidScene {
  float spacing = 0;
  bifold::Box3f box{};
  std::vector<bifold::Point3f> positions;
  std::vector<float> pressures;             ///< Or none.
  std::optional<bifold::Box3f> block = {};  ///< A body.

  /// With the default options, but for the box and the arithmetic.
  [[nodiscard]] bifold::Fluid start(bifold::Queue& queue, bifold::Arithmetic arithmetic) const;
};

/// The dam break's a, in metres: Martin and Moyce's 2¼ inches.
inline constexpr float column_width = 0.05715F;

/// A column a wide, 2a high and about a deep, at the end x = 0 of a tank 6a long and 3a high.
/// 2k³ particles make it k across; other counts leave the top layer uneven.
[[nodiscard]] FluidScene dam_break(std::size_t particles);

/// SPHERIC's test 2, by Kleefsman and others: a dam break against a block, in a tank that is one
/// metre and `across` particles wide.
[[nodiscard]] FluidScene kleefsman(std::size_t across);
[[nodiscard]] std::size_t kleefsman_particles(std::size_t across);

/// Water at rest, about half a metre each way, in a tank half as high again.
[[nodiscard]] FluidScene tank(std::size_t particles);

/// At random in the upper half of a box of one metre, of which they will fill a fifth.
[[nodiscard]] FluidScene cloud(std::size_t particles);

}  // namespace scenes
