#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "command.hpp"
#include "ranks.hpp"

namespace cli {

inline constexpr const char* fluid_help = "Simulate water: a case of your own, or a built-in scene";

/// A path that is empty was not given. At most one of `time` and `steps` is set.
struct FluidRequest {
  std::string subject;  ///< A case's file, or "dam-break", "tank" or "cloud".
  std::optional<double> time;
  std::optional<std::uint64_t> steps;
  bool fast = false;
  std::string folder;
  std::array<std::uint32_t, 2> size = {};  ///< Or zeros.
  bool json = false;

  // For a case.
  std::optional<float> spacing;
  std::optional<double> checkpoint_every;
  bool resumes = false;
  bool overwrites = false;

  // For a scene.
  std::optional<std::size_t> particles;
  std::string obstacle;
  bool z_is_up = false;
  std::optional<std::uint32_t> frames;
  std::string front;  ///< Only for the dam break.
};

/// Gives the command its options and its work. `ranks` must last until the run.
void describe_fluid(Command command, const Ranks& ranks);

/// Each gives the first rank the summary. Progress goes to the standard error.
[[nodiscard]] std::string run_case(const FluidRequest& request, const Ranks& ranks);
[[nodiscard]] std::string run_scene(const FluidRequest& request, const Ranks& ranks);

}  // namespace cli
