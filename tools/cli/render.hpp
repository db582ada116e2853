#pragma once

#include <bifold/queue.hpp>

#include "image.hpp"
#include "mesh.hpp"
#include "view.hpp"

namespace cli {

/// The mesh on a white floor, under a soft sun and a sky.
[[nodiscard]] formats::Image render(bifold::Queue& queue, const formats::Mesh& mesh,
                                    const View& view);

}  // namespace cli
