#pragma once

#include <array>
#include <cstdint>

#include "image.hpp"
#include "setting.hpp"
#include "snapshot.hpp"

namespace cli {

/// The particles as balls coloured by speed, with the box and the obstacle. The view and the
/// colours depend on the setting alone, so the pictures of a run make a film.
[[nodiscard]] formats::Image picture_of(const Setting& setting, const Snapshot& snapshot,
                                        std::array<std::uint32_t, 2> size);

}  // namespace cli
