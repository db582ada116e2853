#pragma once

#include <bifold/vector_types.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "camera.hpp"
#include "case.hpp"

namespace cases {

/// The rows at the foot of a picture of that size that its legend takes. A small picture has none.
[[nodiscard]] std::uint32_t legend_height(render::Size picture);

/// Those rows, with the time on the left and a colour bar on the right.
[[nodiscard]] std::vector<bf::u8x4> legend_of(render::Size picture, double time, Field field,
                                              std::array<float, 2> range);

}  // namespace cases
