#pragma once

#include <bifold/fluid.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "case.hpp"
#include "fluid.hpp"

namespace cli {

/// Simulated seconds, or steps.
struct Stretch {
  double length;
  bool counts_steps = false;

  /// How many of it the clock has passed, with the fraction.
  [[nodiscard]] double passed(const bifold::FluidClock& clock) const;
};

/// Writes an output at the start, at the first step at or after each multiple of `every`, and at
/// the end. It is called once for a step.
struct Recorder {
  Stretch every;
  std::function<void(const bifold::FluidClock&)> record;
  bool records_start = true;
};

struct TimeLoop {
  Stretch whole;
  std::span<const Recorder> recorders;

  /// Otherwise the run ends with the first step at or after its time, and so can go on later.
  bool shortens_last_steps = false;

  /// Then the fluid's present step has been recorded, unless only the end called for it.
  bool is_resumed = false;

  /// Called before what only the end calls for is recorded.
  std::function<void(const bifold::FluidClock&)> at_end = {};
};

struct Pace {
  std::uint64_t steps;
  double seconds;
};

/// The fluid takes the steps that it would with no recorder. The host queues as many as cannot
/// pass the next one's time, and then waits for the clock.
Pace run_loop(bifold::Queue& queue, bifold::Fluid& fluid, const TimeLoop& loop);

/// Applies what the options say of any case or scene, and gives the length of its run.
Stretch apply_request(const FluidRequest& request, cases::Case& setup);

/// Each rank makes its own share of the particles.
[[nodiscard]] bifold::Fluid start_fluid(bifold::Queue& queue, const Ranks& ranks,
                                        const cases::Case& setup);

}  // namespace cli
