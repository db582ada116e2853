#pragma once

#include <array>
#include <cstdint>

namespace cli {

struct View {
  std::array<std::uint32_t, 2> size = {800, 600};  ///< Width and height, in pixels.
  bool z_is_up = false;                            ///< Otherwise y is.
  int turn = 35;  ///< Degrees from the front, anticlockwise as seen from above.
};

}  // namespace cli
