#pragma once

#include <bifold/geometry.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace bifold::detail {

/// The triangles, each turned to agree with its neighbours. Two are neighbours if they alone share
/// an edge, going by the vertices' positions. Each connected part keeps the orientation that most
/// of its area had. The indices must be valid, and their vertices finite.
std::vector<std::array<std::uint32_t, 3>> consistently_oriented(
    std::span<const Point3f> vertices, std::span<const std::array<std::uint32_t, 3>> triangles);

}  // namespace bifold::detail
