#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>

namespace cli {

/// A path that is empty was not given. At most one of `time` and `steps` is set.
struct FluidRequest {
  std::string scene;  ///< "dam-break", "tank" or "cloud"
  std::optional<std::size_t> particles;
  std::optional<double> time;
  std::optional<std::uint64_t> steps;
  bool fast = false;
  std::string obstacle;
  bool z_is_up = false;
  std::string folder;
  std::uint32_t frames = 21;
  std::array<std::uint32_t, 2> size = {960, 600};
  std::string front;  ///< Only for the dam break.
  bool json = false;
};

/// Prints nothing to `out` unless all of it succeeds. Progress goes to the standard error.
void run_fluid(const FluidRequest& request, std::ostream& out);

}  // namespace cli
