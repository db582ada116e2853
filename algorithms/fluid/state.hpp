#pragma once

#include <bifold/fluid.hpp>

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "algorithms/fluid/solver.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {

inline constexpr std::array fluid_stages{
    FluidStage::time_step, FluidStage::integrate, FluidStage::gravity, FluidStage::box,
    FluidStage::obstacles, FluidStage::sort,      FluidStage::interact};

struct StageHandlers {
  std::vector<FluidHandler> before, after;
  std::optional<FluidHandler> instead;
};

struct FluidState {
  FluidSolver solver;
  /// The clock's, unless the fluid has stopped. The host loses count once a graph has a step.
  std::optional<std::uint64_t> steps = 0;
  std::array<StageHandlers, fluid_stages.size()> handlers = {};
  bool stepping = false;
  bool has_unfinished_sort = false;  ///< The last step has failed there, on several ranks.

  /// In J/kg, if the sound speed is the default one. Bodies and the tank's motion may then raise
  /// that speed.
  std::optional<double> head = {};

  // These throw InvalidArgument.
  void check_queue(std::string_view call, const Queue& queue) const;
  void check_between_steps(std::string_view call) const;

  /// Checks the queue, and runs a public call that all ranks make.
  void together(std::string_view call, Queue& queue, const std::function<void()>& work) const;

  /// Ends a call that may have written the particles' arrays.
  void end(Call& call) const;
};

struct FluidAccess {
  static Fluid make(std::unique_ptr<FluidState> state) noexcept { return Fluid{std::move(state)}; }
  static FluidState& state(const Fluid& fluid) noexcept { return *fluid.state_; }
};

// The caller runs these two within `ranks->together`. `start` is this rank's part.
std::unique_ptr<FluidState> started_fluid(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                          const FluidStart& start, float spacing,
                                          const FluidOptions& options);
std::unique_ptr<FluidState> loaded_fluid(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                         const std::filesystem::path& path);

/// Throws InvalidArgument unless all ranks have the same.
void agree_on_options(std::string_view call, FluidRanks& ranks, float spacing,
                      const FluidOptions& options);

}  // namespace bifold::detail
