#pragma once

// The programs for images.

#include <cstddef>

#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct NoiseVariant {
  std::size_t sample_bytes = 0;
  std::size_t channels = 0;

  bool operator==(const NoiseVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/image/noise.kernel"),
            {.defines = {{"Sample", word_name(sample_bytes)},
                         {"BITS", cat(8 * sample_bytes)},
                         {"CHANNELS", cat(channels)}}}};
  }
};

struct PixelKeysVariant {
  bool operator==(const PixelKeysVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/image/pixel_keys.kernel")};
  }
};

struct PixelMovesVariant {
  bool operator==(const PixelMovesVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/image/pixel_moves.kernel")};
  }
};

}  // namespace bifold::detail
